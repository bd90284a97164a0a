import django.db.models.deletion
import django.utils.timezone
import functools
import ledger.events
import ledger.fields
import simple_history.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0004_alter_domain_options"),
        ("governance", "0003_privacy"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Checkup",
            fields=[
                ("organization_id", ledger.fields.IdField(max_length=40, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("entries", models.BigIntegerField()),
                ("versions", models.BigIntegerField()),
                ("checkpoints", models.IntegerField()),
                ("finding_count", models.IntegerField()),
                ("findings", models.JSONField()),
                ("remarks", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Subtree",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "organization_id",
                        "start",
                        "stop",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("organization_id", ledger.fields.IdField(max_length=40)),
                ("start", models.BigIntegerField()),
                ("stop", models.BigIntegerField()),
                ("digest", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Repair",
            fields=[
                (
                    "id",
                    ledger.fields.IdField(
                        default=functools.partial(ledger.fields.new_id, *("repair",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("explanation", models.TextField()),
                ("finding_count", models.IntegerField()),
                ("findings", models.JSONField()),
                ("record", models.CharField(max_length=64)),
                (
                    "organization",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="domains.organization",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="HistoricalRepair",
            fields=[
                ("ledger_seq", models.BigIntegerField()),
                ("salt", models.CharField(max_length=64)),
                ("event", models.CharField(choices=ledger.events.event_choices)),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("admin", "Admin"),
                            ("rest", "REST"),
                            ("mcp", "MCP"),
                            ("command", "Command"),
                            ("worker", "Worker"),
                        ]
                    ),
                ),
                ("history_change_reason", models.TextField(blank=True)),
                (
                    "id",
                    ledger.fields.IdField(
                        default=functools.partial(ledger.fields.new_id, *("repair",), **{}),
                        editable=False,
                        max_length=40,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("explanation", models.TextField()),
                ("finding_count", models.IntegerField()),
                ("findings", models.JSONField()),
                ("record", models.CharField(max_length=64)),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
                (
                    "history_type",
                    models.CharField(
                        choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1
                    ),
                ),
                (
                    "history_user",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="domains.organization",
                    ),
                ),
            ],
            options={
                "verbose_name": "historical repair",
                "verbose_name_plural": "historical repairs",
                "ordering": ["-ledger_seq"],
                "get_latest_by": ("history_date", "history_id"),
                "indexes": [models.Index(fields=["id", "ledger_seq"], name="governance__id_f9ce01_idx")],
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
    ]
