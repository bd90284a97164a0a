from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0004_subjects"),
    ]

    operations = [
        migrations.AddField(
            model_name="space",
            name="floor",
            field=models.FloatField(default=0),
        ),
    ]
