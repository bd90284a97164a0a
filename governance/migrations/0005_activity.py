from django.db import migrations, models

import ledger.fields


class Migration(migrations.Migration):
    dependencies = [
        ("governance", "0004_proof"),
    ]

    operations = [
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "domain_id", "day", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("organization_id", ledger.fields.IdField(max_length=40)),
                ("domain_id", ledger.fields.IdField(max_length=40)),
                ("day", models.DateField()),
                ("saved", models.BigIntegerField()),
                ("changed", models.BigIntegerField()),
                ("read", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="ActivityCursor",
            fields=[
                ("organization_id", ledger.fields.IdField(max_length=40, primary_key=True, serialize=False)),
                ("seq", models.BigIntegerField(default=0)),
                ("access_id", models.BigIntegerField(default=0)),
            ],
        ),
    ]
