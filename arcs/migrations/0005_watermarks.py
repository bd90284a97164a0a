from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("arcs", "0004_alarms"),
    ]

    operations = [
        migrations.DeleteModel(
            name="ReadCursor",
        ),
    ]
