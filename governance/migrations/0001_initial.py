import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
import functools
import ledger.events
import ledger.fields
import simple_history.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("domains", "0004_alter_domain_options"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="LastUse",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "domain_id", "user_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("organization_id", ledger.fields.IdField(max_length=40)),
                ("domain_id", ledger.fields.IdField(max_length=40)),
                ("user_id", ledger.fields.IdField(max_length=40)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="UseCursor",
            fields=[
                ("organization_id", ledger.fields.IdField(max_length=40, primary_key=True, serialize=False)),
                ("access_id", models.BigIntegerField(default=0)),
                ("seq", models.BigIntegerField(default=0)),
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
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="domains.domain"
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
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="domains.domain"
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
                        ]
                    ),
                ),
                ("history_change_reason", models.TextField(blank=True)),
                (
                    "id",
                    ledger.fields.IdField(
                        default=functools.partial(ledger.fields.new_id, *("cert",), **{}),
                        editable=False,
                        max_length=40,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "grant_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(), blank=True, default=list, size=None
                    ),
                ),
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "indexes": [models.Index(fields=["id", "ledger_seq"], name="governance__id_1c7f00_idx")],
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
    ]
