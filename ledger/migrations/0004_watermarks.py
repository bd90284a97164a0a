from django.db import migrations, models

import ledger.fields


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_organization_in_access_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="Watermark",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "organization_id",
                        "reader",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("organization_id", ledger.fields.IdField(max_length=40)),
                ("reader", models.CharField()),
                ("seq", models.BigIntegerField(default=0)),
                ("access_id", models.BigIntegerField(default=0)),
                ("unsettled_id", models.BigIntegerField(default=0)),
            ],
        ),
    ]
