from django.db import migrations, models

import ledger.events


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="historicaldomain",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalgrant",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalmembership",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalorganization",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalroleassignment",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalteam",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalteamgrant",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicaltoken",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicaluser",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
    ]
