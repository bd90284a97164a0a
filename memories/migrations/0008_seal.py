from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0007_filters"),
    ]

    operations = [
        migrations.AddField(
            model_name="space",
            name="seal",
            field=models.TextField(default=""),
        ),
    ]
