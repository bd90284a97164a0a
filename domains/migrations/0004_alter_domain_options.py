from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0003_subjects"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="domain",
            options={
                "permissions": (
                    ("read_only", "Read only"),
                    ("read_write", "Read and write"),
                    ("steward", "Steward"),
                )
            },
        ),
    ]
