import functools

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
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
                    name="Activity",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "domain_id",
                                "day",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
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
                    name="Checkup",
                    fields=[
                        (
                            "organization_id",
                            ledger.fields.IdField(max_length=40, primary_key=True, serialize=False),
                        ),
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
                    name="LastUse",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "domain_id",
                                "user_id",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("domain_id", ledger.fields.IdField(max_length=40)),
                        ("user_id", ledger.fields.IdField(max_length=40)),
                        ("at", models.DateTimeField()),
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
                    name="Certification",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("cert",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "grant_ids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        (
                            "certified_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="Erasure",
                    fields=[
                        (
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("era",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "origin",
                            models.CharField(
                                choices=[
                                    ("person", "A person"),
                                    ("retention", "The retention period"),
                                    ("operator", "The operator"),
                                    ("journal", "The journal, after a restore or an import"),
                                ],
                                default="person",
                            ),
                        ),
                        (
                            "stage",
                            models.CharField(
                                choices=[
                                    ("requested", "Waiting for approval"),
                                    ("declined", "Declined"),
                                    ("completed", "Erased"),
                                ],
                                default="requested",
                                verbose_name="status",
                            ),
                        ),
                        ("reason", models.TextField()),
                        ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("decided_at", models.DateTimeField(blank=True, null=True)),
                        ("answer", models.TextField(blank=True)),
                        (
                            "author",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "decided_by",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "domain",
                            models.ForeignKey(
                                blank=True,
                                null=True,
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
                            "requested_by",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "subject",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.subject",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(fields=["organization", "requested_at"], name="erasure_latest")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="HistoricalCertification",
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
                                default=functools.partial(ledger.fields.new_id, *("cert",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        (
                            "grant_ids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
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
                            "certified_by",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                    ],
                    options={
                        "verbose_name": "historical certification",
                        "verbose_name_plural": "historical certifications",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_1c7f00_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalErasure",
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
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("era",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "origin",
                            models.CharField(
                                choices=[
                                    ("person", "A person"),
                                    ("retention", "The retention period"),
                                    ("operator", "The operator"),
                                    ("journal", "The journal, after a restore or an import"),
                                ],
                                default="person",
                            ),
                        ),
                        (
                            "stage",
                            models.CharField(
                                choices=[
                                    ("requested", "Waiting for approval"),
                                    ("declined", "Declined"),
                                    ("completed", "Erased"),
                                ],
                                default="requested",
                                verbose_name="status",
                            ),
                        ),
                        ("reason", models.TextField()),
                        ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("decided_at", models.DateTimeField(blank=True, null=True)),
                        ("answer", models.TextField(blank=True)),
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
                            "author",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "decided_by",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                            "requested_by",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "subject",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.subject",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "historical erasure",
                        "verbose_name_plural": "historical erasures",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_799369_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalHold",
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
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("hold",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        ("case", models.CharField(max_length=200)),
                        ("reason", models.TextField()),
                        ("placed_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("released_at", models.DateTimeField(blank=True, null=True)),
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
                            "author",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                            "placed_by",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "released_by",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "subject",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.subject",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "historical legal hold",
                        "verbose_name_plural": "historical legal holds",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_bf97b6_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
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
                                    ("import", "Import"),
                                    ("sync", "Sync"),
                                ]
                            ),
                        ),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("repair",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
                        ("explanation", models.TextField()),
                        ("finding_count", models.IntegerField()),
                        ("findings", models.JSONField()),
                        ("record", models.CharField(max_length=64)),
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
                    ],
                    options={
                        "verbose_name": "historical repair",
                        "verbose_name_plural": "historical repairs",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_f9ce01_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalRetention",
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
                                default=functools.partial(ledger.fields.new_id, *("ret",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "days",
                            models.PositiveIntegerField(
                                blank=True,
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(36500),
                                ],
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
                            "set_by",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "historical retention period",
                        "verbose_name_plural": "historical retention periods",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_0fca95_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalReview",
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
                                default=functools.partial(ledger.fields.new_id, *("rev",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("approval", "Approval"),
                                    ("conflict", "Conflict"),
                                    ("duplicate", "Duplicate"),
                                    ("phantom", "Phantom"),
                                    ("stale", "Stale"),
                                ]
                            ),
                        ),
                        (
                            "cause",
                            models.CharField(
                                choices=[
                                    ("rule", "It takes effect only once a person approves it."),
                                    ("disagreement", "They say different things about the same subject."),
                                    (
                                        "refused",
                                        "It was to replace a memory of higher authority, so it was held back.",
                                    ),
                                    ("claim", "One says that it supersedes the other, but both are current."),
                                    ("copies", "They seem to say the same."),
                                    ("answer", "A search answer was saved back as a memory."),
                                    ("placeholder", "It is only a placeholder, so it was held back."),
                                    ("hollow", "It has a structure but seems to say nothing."),
                                    (
                                        "unplaced",
                                        "This arc's transcript does not say why or when the work began, so it is unplaced.",
                                    ),
                                    (
                                        "overdue",
                                        "Nobody has confirmed it within its domain's review interval.",
                                    ),
                                ]
                            ),
                        ),
                        (
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), size=None
                            ),
                        ),
                        (
                            "text_versions",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.PositiveIntegerField(), size=None
                            ),
                        ),
                        ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "resolution",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("", "Open"),
                                    ("keep_one", "Kept one"),
                                    ("keep_both", "Kept as they are"),
                                    ("merge", "Merged"),
                                    ("approve", "Approved"),
                                    ("reject", "Rejected"),
                                    ("retire", "Retired"),
                                    ("confirm", "Confirmed"),
                                    ("automatic", "Replaced automatically"),
                                    ("lapsed", "Closed by itself"),
                                ],
                            ),
                        ),
                        ("closed_at", models.DateTimeField(null=True)),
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
                            "assignee",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                    ],
                    options={
                        "verbose_name": "historical review",
                        "verbose_name_plural": "historical reviews",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_ff92dd_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalReviewSettings",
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
                                default=functools.partial(ledger.fields.new_id, *("rset",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "interval_days",
                            models.PositiveSmallIntegerField(
                                blank=True,
                                help_text="A steward is asked to confirm each memory this often. Leave it empty for never.",
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(3650),
                                ],
                                verbose_name="review interval in days",
                            ),
                        ),
                        (
                            "supersedes_automatically",
                            models.BooleanField(
                                default=False,
                                help_text="A new memory that repeats an older one with only a value changed replaces it, unless its authority is lower or either is a rule or policy. A reviewer can undo this.",
                                verbose_name="replace changed values automatically",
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
                    ],
                    options={
                        "verbose_name": "historical review settings",
                        "verbose_name_plural": "historical review settings",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="governance__id_18995b_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="Hold",
                    fields=[
                        (
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("hold",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("case", models.CharField(max_length=200)),
                        ("reason", models.TextField()),
                        ("placed_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("released_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "author",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "domain",
                            models.ForeignKey(
                                blank=True,
                                null=True,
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
                            "placed_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "released_by",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "subject",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.subject",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "legal hold",
                    },
                ),
                migrations.CreateModel(
                    name="Reorganization",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("reorg",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        (
                            "kind",
                            models.CharField(
                                choices=[("split", "Split"), ("merge", "Merge"), ("archive", "Archive")]
                            ),
                        ),
                        (
                            "stage",
                            models.CharField(
                                choices=[
                                    ("draft", "Draft"),
                                    ("waiting", "Waiting"),
                                    ("done", "Done"),
                                    ("failed", "Failed"),
                                ],
                                default="draft",
                            ),
                        ),
                        (
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        ("slug", models.CharField(blank=True)),
                        ("name", models.CharField(blank=True)),
                        ("restricted", models.BooleanField(default=True)),
                        ("members", models.JSONField(blank=True, default=dict)),
                        ("reason", models.TextField(blank=True)),
                        ("fingerprint", models.CharField(blank=True)),
                        ("memory_count", models.PositiveIntegerField(default=0)),
                        ("failure", models.TextField(blank=True)),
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
                            "requested_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                        (
                            "target",
                            models.ForeignKey(
                                blank=True,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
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
                        (
                            "created_at",
                            models.DateTimeField(default=django.utils.timezone.now, editable=False),
                        ),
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
                    name="Retention",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("ret",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "days",
                            models.PositiveIntegerField(
                                blank=True,
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(36500),
                                ],
                            ),
                        ),
                        (
                            "domain",
                            models.OneToOneField(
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
                            "set_by",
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
                        "verbose_name": "retention period",
                    },
                ),
                migrations.CreateModel(
                    name="Review",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("rev",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("approval", "Approval"),
                                    ("conflict", "Conflict"),
                                    ("duplicate", "Duplicate"),
                                    ("phantom", "Phantom"),
                                    ("stale", "Stale"),
                                ]
                            ),
                        ),
                        (
                            "cause",
                            models.CharField(
                                choices=[
                                    ("rule", "It takes effect only once a person approves it."),
                                    ("disagreement", "They say different things about the same subject."),
                                    (
                                        "refused",
                                        "It was to replace a memory of higher authority, so it was held back.",
                                    ),
                                    ("claim", "One says that it supersedes the other, but both are current."),
                                    ("copies", "They seem to say the same."),
                                    ("answer", "A search answer was saved back as a memory."),
                                    ("placeholder", "It is only a placeholder, so it was held back."),
                                    ("hollow", "It has a structure but seems to say nothing."),
                                    (
                                        "unplaced",
                                        "This arc's transcript does not say why or when the work began, so it is unplaced.",
                                    ),
                                    (
                                        "overdue",
                                        "Nobody has confirmed it within its domain's review interval.",
                                    ),
                                ]
                            ),
                        ),
                        (
                            "mids",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), size=None
                            ),
                        ),
                        (
                            "text_versions",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.PositiveIntegerField(), size=None
                            ),
                        ),
                        ("spans", models.JSONField(default=list)),
                        ("cosine", models.FloatField(null=True)),
                        ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("announced", models.BooleanField(default=False)),
                        (
                            "resolution",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("", "Open"),
                                    ("keep_one", "Kept one"),
                                    ("keep_both", "Kept as they are"),
                                    ("merge", "Merged"),
                                    ("approve", "Approved"),
                                    ("reject", "Rejected"),
                                    ("retire", "Retired"),
                                    ("confirm", "Confirmed"),
                                    ("automatic", "Replaced automatically"),
                                    ("lapsed", "Closed by itself"),
                                ],
                            ),
                        ),
                        ("closed_at", models.DateTimeField(null=True)),
                        (
                            "assignee",
                            models.ForeignKey(
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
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
                    ],
                    options={
                        "indexes": [
                            django.contrib.postgres.indexes.GinIndex(
                                fastupdate=False, fields=["mids"], name="review_sides"
                            ),
                            models.Index(
                                condition=models.Q(("resolution", "")),
                                fields=["organization", "opened_at", "id"],
                                name="review_queue",
                            ),
                            models.Index(
                                condition=models.Q(("resolution", "")),
                                fields=["organization", "kind", "opened_at"],
                                name="review_kinds",
                            ),
                            models.Index(
                                fields=["organization", "resolution", "closed_at"], name="review_endings"
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ReviewSettings",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("rset",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "interval_days",
                            models.PositiveSmallIntegerField(
                                blank=True,
                                help_text="A steward is asked to confirm each memory this often. Leave it empty for never.",
                                null=True,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(3650),
                                ],
                                verbose_name="review interval in days",
                            ),
                        ),
                        (
                            "supersedes_automatically",
                            models.BooleanField(
                                default=False,
                                help_text="A new memory that repeats an older one with only a value changed replaces it, unless its authority is lower or either is a rule or policy. A reviewer can undo this.",
                                verbose_name="replace changed values automatically",
                            ),
                        ),
                        (
                            "domain",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="review_settings",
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
                    ],
                    options={
                        "verbose_name": "review settings",
                        "verbose_name_plural": "review settings",
                    },
                ),
                migrations.CreateModel(
                    name="Tombstone",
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
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        (
                            "erasure",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="tombstones",
                                to="governance.erasure",
                            ),
                        ),
                    ],
                ),
            ],
        ),
    ]
