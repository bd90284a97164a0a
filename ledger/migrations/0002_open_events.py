from django.db import migrations, models

import ledger.events


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="entry",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
    ]
