from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("governance", "0003_retention_set_by"),
    ]

    operations = [
        migrations.DeleteModel(
            name="ActivityCursor",
        ),
        migrations.DeleteModel(
            name="UseCursor",
        ),
    ]
