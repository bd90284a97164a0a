import functools

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import ledger.events
import ledger.fields
import ledger.migrating


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("domains", "0001_initial"),
        ("memories", "0001_initial"),
    ]

    operations = [
        ledger.migrating.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Alarm",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("alarm",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("title", models.CharField(max_length=200)),
                        ("detail", models.CharField(blank=True, max_length=500)),
                        ("signal", models.CharField(blank=True, max_length=200)),
                        (
                            "raised_as",
                            models.CharField(
                                choices=[("alert", "Alert"), ("urgent", "Urgent"), ("nuclear", "Nuclear")]
                            ),
                        ),
                        (
                            "severity",
                            models.CharField(
                                choices=[("alert", "Alert"), ("urgent", "Urgent"), ("nuclear", "Nuclear")]
                            ),
                        ),
                        ("halts", models.BooleanField(default=False)),
                        (
                            "origin",
                            models.CharField(
                                choices=[
                                    ("person", "a person"),
                                    ("agent", "an agent"),
                                    ("monitoring", "monitoring"),
                                    ("cerebro", "Cerebro"),
                                ]
                            ),
                        ),
                        ("raised_at", models.DateTimeField()),
                        ("count", models.PositiveBigIntegerField(default=1)),
                        ("last_raised_at", models.DateTimeField()),
                        ("escalated", models.BooleanField(default=False)),
                        ("resolved_at", models.DateTimeField(blank=True, null=True)),
                        ("seq", models.BigIntegerField()),
                        ("arc_seq", models.BigIntegerField(default=0)),
                        (
                            "acknowledged_by",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "arc",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "domain",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                        (
                            "organization",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                        (
                            "raised_by",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "resolved_by",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                condition=models.Q(("resolved_at", None)),
                                fields=["organization", "domain"],
                                name="active_alarms",
                            ),
                            models.Index(fields=["organization", "-raised_at", "-id"], name="alarms_by_time"),
                            models.Index(
                                condition=models.Q(("arc_seq__lt", models.F("seq"))),
                                fields=["organization"],
                                name="alarms_to_record",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="AlarmDelivery",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("destination", models.CharField()),
                        ("seq", models.BigIntegerField(default=0)),
                        ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "organization",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("organization", "destination"), name="one_delivery"
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="AlarmEvent",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("seq", models.BigIntegerField()),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("raised", "Raised"),
                                    ("worsened", "Raised again"),
                                    ("downgraded", "Downgraded"),
                                    ("escalated", "Escalated"),
                                    ("acknowledged", "Acknowledged"),
                                    ("resolved", "Resolved"),
                                ]
                            ),
                        ),
                        (
                            "severity",
                            models.CharField(
                                choices=[("alert", "Alert"), ("urgent", "Urgent"), ("nuclear", "Nuclear")]
                            ),
                        ),
                        ("at", models.DateTimeField()),
                        ("note", models.CharField(blank=True, max_length=500)),
                        (
                            "alarm",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="events",
                                to="arcs.alarm",
                            ),
                        ),
                        (
                            "organization",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("organization", "seq"), name="alarm_event_order")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="AlarmRight",
                    fields=[
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("expires_at", models.DateTimeField(blank=True, null=True)),
                        ("revoked_at", models.DateTimeField(blank=True, editable=False, null=True)),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("alr",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "domain",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                        (
                            "organization",
                            models.ForeignKey(
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="who",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "right to raise alarms",
                        "verbose_name_plural": "rights to raise alarms",
                        "constraints": [
                            models.UniqueConstraint(fields=("user", "domain"), name="one_alarm_right")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Trace",
                    fields=[
                        (
                            "memory",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                primary_key=True,
                                related_name="+",
                                serialize=False,
                                to="memories.memory",
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(db_index=True, max_length=40)),
                        ("domain_id", ledger.fields.IdField(max_length=40)),
                        (
                            "marks",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.BigIntegerField(), default=list, size=None
                            ),
                        ),
                        ("tallies", models.JSONField(default=dict)),
                        ("through", models.DateTimeField(null=True)),
                        ("version", models.PositiveIntegerField(default=0)),
                    ],
                ),
                migrations.CreateModel(
                    name="Arc",
                    fields=[
                        (
                            "memory",
                            models.OneToOneField(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                primary_key=True,
                                related_name="arc",
                                serialize=False,
                                to="memories.memory",
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("key", models.CharField(max_length=64)),
                        (
                            "status",
                            models.CharField(
                                choices=[
                                    ("active", "Active"),
                                    ("complete", "Complete"),
                                    ("stalled", "Stalled"),
                                    ("abandoned", "Abandoned"),
                                ]
                            ),
                        ),
                        (
                            "region",
                            models.CharField(
                                choices=[
                                    ("left", "Technical"),
                                    ("right", "Creative"),
                                    ("bridge", "Technical and creative"),
                                    ("amygdala", "Incident"),
                                    ("pineal", "Breakthrough"),
                                    ("raw", "Unplaced"),
                                ]
                            ),
                        ),
                        ("started_at", models.DateTimeField()),
                        ("peak_at", models.DateTimeField()),
                        ("trail", models.JSONField(default=list)),
                        ("read_at", models.DateTimeField(null=True)),
                        (
                            "focus",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("conscious", "Conscious"),
                                    ("unconscious", "Unconscious"),
                                    ("dismissed", "Dismissed"),
                                ],
                            ),
                        ),
                        ("focus_until", models.DateTimeField(null=True)),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["organization_id", "key"], name="arc_by_cluster_id"),
                            models.Index(
                                fields=["organization_id", "started_at", "memory"], name="arc_latest"
                            ),
                            models.Index(fields=["organization_id", "peak_at"], name="arc_hottest"),
                            models.Index(fields=["organization_id", "focus_until"], name="arc_in_focus"),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Edge",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("edg",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "type",
                            models.CharField(
                                choices=[
                                    ("parent", "Parent"),
                                    ("sibling", "Sibling"),
                                    ("unblocks", "Unblocks"),
                                    ("supersedes", "Supersedes"),
                                    ("related", "Related"),
                                ]
                            ),
                        ),
                        ("created_at", models.DateTimeField()),
                        ("removed_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "organization",
                            models.ForeignKey(
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "target",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("removed_at", None)),
                                fields=("source", "type", "target"),
                                name="edge_drawn_once",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="HistoricalAlarmRight",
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
                                    ("import", "Import"),
                                    ("sync", "Sync"),
                                ]
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("expires_at", models.DateTimeField(blank=True, null=True)),
                        ("revoked_at", models.DateTimeField(blank=True, editable=False, null=True)),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("alr",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "history_id",
                            models.BigAutoField(editable=False, primary_key=True, serialize=False),
                        ),
                        ("history_date", models.DateTimeField(db_index=True)),
                        ("history_change_reason", models.TextField(blank=True)),
                        (
                            "history_type",
                            models.CharField(
                                choices=[("+", "Created"), ("~", "Changed"), ("-", "Deleted")], max_length=1
                            ),
                        ),
                        (
                            "domain",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="domains.domain",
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
                        (
                            "user",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="who",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "historical right to raise alarms",
                        "verbose_name_plural": "historical rights to raise alarms",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="arcs_histor_id_cc42d4_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalEdge",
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
                                    ("import", "Import"),
                                    ("sync", "Sync"),
                                ]
                            ),
                        ),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("edg",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "type",
                            models.CharField(
                                choices=[
                                    ("parent", "Parent"),
                                    ("sibling", "Sibling"),
                                    ("unblocks", "Unblocks"),
                                    ("supersedes", "Supersedes"),
                                    ("related", "Related"),
                                ]
                            ),
                        ),
                        ("created_at", models.DateTimeField()),
                        ("removed_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "history_id",
                            models.BigAutoField(editable=False, primary_key=True, serialize=False),
                        ),
                        ("history_date", models.DateTimeField(db_index=True)),
                        ("history_change_reason", models.TextField(blank=True)),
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
                        (
                            "source",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "target",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "historical edge",
                        "verbose_name_plural": "historical edges",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="arcs_histor_id_a50faf_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
            ],
        ),
    ]
