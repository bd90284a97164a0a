import functools

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.db.models.lookups
import django.utils.timezone
import pgtrigger.compiler
import pgtrigger.migrations
import pgvector.django.halfvec
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import ledger.events
import ledger.fields
import ledger.migrating
import memories.kinds

TYPES = [
    (
        1,
        "Immutable Rule",
        100,
        "What must always or never be done. It needs a person's approval, and is never edited.",
    ),
    (2, "Decision", 80, "What was decided, by whom and why."),
    (3, "Procedure", 70, "The steps by which something is done."),
    (4, "Product Knowledge", 60, "How a product or a system works."),
    (5, "Customer Context", 60, "Facts about a customer."),
    (6, "Resolution", 50, "A problem, and what solved it."),
    (7, "Tip", 30, "Advice that helps but binds nobody."),
    (8, "Work Arc", 30, "The story of one piece of work. It is recorded as an arc, not saved."),
]


def add_types(apps, schema_editor):
    model = apps.get_model("memories", "KnowledgeType")
    model.objects.bulk_create(
        model(id=pk, name=name, priority=priority, guidance=guidance)
        for pk, name, priority, guidance in TYPES
    )


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("domains", "0001_initial"),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        ledger.migrating.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Derivation",
                    fields=[
                        ("mid", ledger.fields.IdField(max_length=40, primary_key=True, serialize=False)),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        (
                            "kind",
                            models.CharField(choices=[("Schema", "Schema"), ("Intention", "Intention")]),
                        ),
                        ("created_at", models.DateTimeField()),
                        (
                            "domain",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "pattern or commitment",
                        "verbose_name_plural": "patterns and commitments",
                        "indexes": [
                            models.Index(fields=["domain", "kind", "created_at"], name="derivation_latest")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="HistoricalKnowledgeType",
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
                        ("id", models.IntegerField(blank=True)),
                        ("name", models.CharField(max_length=100)),
                        (
                            "guidance",
                            models.CharField(
                                blank=True, help_text="Tells agents when to choose it.", max_length=500
                            ),
                        ),
                        (
                            "priority",
                            models.PositiveSmallIntegerField(
                                default=50,
                                help_text="From 0 to 100. Among equally relevant memories, the higher priority comes first.",
                                validators=[django.core.validators.MaxValueValidator(100)],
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
                        "verbose_name": "historical knowledge type",
                        "verbose_name_plural": "historical knowledge types",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="memories_hi_id_d506cb_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalSubject",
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
                                default=functools.partial(ledger.fields.new_id, *("sub",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        ("name", models.CharField(max_length=200)),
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
                        "verbose_name": "historical data subject",
                        "verbose_name_plural": "historical data subjects",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="memories_hi_id_0c2ccd_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="KnowledgeType",
                    fields=[
                        ("id", models.AutoField(primary_key=True, serialize=False)),
                        ("name", models.CharField(max_length=100)),
                        (
                            "guidance",
                            models.CharField(
                                blank=True, help_text="Tells agents when to choose it.", max_length=500
                            ),
                        ),
                        (
                            "priority",
                            models.PositiveSmallIntegerField(
                                default=50,
                                help_text="From 0 to 100. Among equally relevant memories, the higher priority comes first.",
                                validators=[django.core.validators.MaxValueValidator(100)],
                            ),
                        ),
                        (
                            "organization",
                            models.ForeignKey(
                                blank=True,
                                editable=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["id"],
                        "constraints": [
                            models.UniqueConstraint(
                                models.F("organization"),
                                django.db.models.functions.text.Upper("name"),
                                name="type_name_unique",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Memory",
                    fields=[
                        (
                            "mid",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("mid",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "scope",
                            models.CharField(
                                choices=[("shared", "Shared"), ("private", "Private")], default="shared"
                            ),
                        ),
                        (
                            "authority",
                            models.CharField(
                                choices=[
                                    ("policy", "Policy"),
                                    ("official", "Official"),
                                    ("team", "Team"),
                                    ("informal", "Informal"),
                                ],
                                default="official",
                            ),
                        ),
                        ("title", models.CharField(max_length=500)),
                        ("content", models.TextField()),
                        ("content_hash", models.CharField(max_length=64)),
                        (
                            "tags",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        ("metadata", models.TextField(default="{}")),
                        ("references", models.JSONField(blank=True, default=list)),
                        ("retirements", models.JSONField(blank=True, default=list)),
                        ("supersedes_version", models.PositiveIntegerField(blank=True, null=True)),
                        ("supersedes_offset", models.PositiveIntegerField(blank=True, null=True)),
                        ("occurred_at", models.DateTimeField()),
                        ("created_at", models.DateTimeField()),
                        ("updated_at", models.DateTimeField()),
                        ("expires_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "status",
                            models.CharField(
                                choices=[
                                    ("APPROVED", "Current"),
                                    ("PENDING", "Pending"),
                                    ("INACTIVE", "Inactive"),
                                ],
                                default="APPROVED",
                            ),
                        ),
                        (
                            "status_reason",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("", "Current"),
                                    ("awaiting_approval", "Awaiting approval"),
                                    ("conflict", "In conflict"),
                                    ("phantom", "Placeholder"),
                                    ("retired", "Retired"),
                                    ("expired", "Expired"),
                                    ("superseded", "Superseded"),
                                    ("merged", "Merged"),
                                    ("archived", "Archived"),
                                    ("rejected", "Rejected"),
                                    ("erased", "Erased"),
                                ],
                            ),
                        ),
                        ("reversible", models.BooleanField(default=False)),
                        ("version", models.PositiveIntegerField(default=1)),
                        ("text_version", models.PositiveIntegerField(default=1)),
                        (
                            "author",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "domain",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                        (
                            "knowledge_type",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.knowledgetype",
                            ),
                        ),
                        (
                            "organization",
                            models.ForeignKey(
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.organization",
                            ),
                        ),
                        (
                            "parent",
                            models.ForeignKey(
                                blank=True,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="children",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "superseded_by",
                            models.ForeignKey(
                                blank=True,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "supersedes",
                            models.ForeignKey(
                                blank=True,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "subject",
                            models.ForeignKey(
                                blank=True,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.subject",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "memories",
                        "indexes": [
                            models.Index(fields=["organization", "created_at", "mid"], name="memory_latest"),
                            models.Index(
                                fields=["domain", "created_at", "mid"], name="memory_latest_in_domain"
                            ),
                            django.contrib.postgres.indexes.HashIndex(
                                fields=["content_hash"], name="memory_copies"
                            ),
                            django.contrib.postgres.indexes.GinIndex(fields=["tags"], name="memory_tags"),
                            models.Index(
                                condition=models.Q(("knowledge_type", 1)),
                                fields=["domain"],
                                name="memory_rules",
                            ),
                            models.Index(fields=["knowledge_type"], name="memory_of_type"),
                            models.Index(fields=["organization", "occurred_at"], name="memory_occurred"),
                            models.Index(
                                condition=models.Q(
                                    django.db.models.lookups.Exact(memories.kinds.KindOf(), "Fact")
                                ),
                                fields=["organization", "created_at"],
                                name="memory_fact",
                            ),
                            models.Index(
                                condition=models.Q(
                                    django.db.models.lookups.Exact(memories.kinds.KindOf(), "Summary")
                                ),
                                fields=["organization", "created_at"],
                                name="memory_summary",
                            ),
                            models.Index(
                                condition=models.Q(
                                    django.db.models.lookups.Exact(memories.kinds.KindOf(), "Identity")
                                ),
                                fields=["organization", "created_at"],
                                name="memory_identity",
                            ),
                            models.Index(
                                condition=models.Q(
                                    django.db.models.lookups.Exact(memories.kinds.KindOf(), "Basic")
                                ),
                                fields=["organization", "created_at"],
                                name="memory_basic",
                            ),
                            models.Index(
                                condition=models.Q(
                                    django.db.models.lookups.Exact(memories.kinds.KindOf(), "Knowledge")
                                ),
                                fields=["organization", "created_at"],
                                name="memory_knowledge",
                            ),
                            models.Index(
                                condition=models.Q(
                                    django.db.models.lookups.Exact(memories.kinds.KindOf(), "Raw")
                                ),
                                fields=["organization", "created_at"],
                                name="memory_raw",
                            ),
                            models.Index(
                                condition=models.Q(("parent__isnull", False)),
                                fields=["parent"],
                                name="memory_children",
                            ),
                            models.Index(
                                condition=models.Q(("subject__isnull", False)),
                                fields=["subject"],
                                name="memory_about",
                            ),
                            models.Index(
                                condition=models.Q(
                                    ("expires_at__isnull", False),
                                    models.Q(("status", "INACTIVE"), _negated=True),
                                ),
                                fields=["expires_at"],
                                name="memory_expiring",
                            ),
                            models.Index(
                                condition=models.Q(
                                    ("status", "PENDING"), ("status_reason", "rejected"), _connector="OR"
                                ),
                                fields=["author", "updated_at"],
                                name="memory_held_back",
                            ),
                            models.Index(
                                condition=models.Q(("version__gt", 1)),
                                fields=["organization", "updated_at"],
                                name="memory_changed",
                            ),
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(("status", "APPROVED"), ("status_reason__in", [""])),
                                    models.Q(
                                        ("status", "PENDING"),
                                        ("status_reason__in", ["awaiting_approval", "conflict", "phantom"]),
                                    ),
                                    models.Q(
                                        ("status", "INACTIVE"),
                                        (
                                            "status_reason__in",
                                            [
                                                "retired",
                                                "expired",
                                                "superseded",
                                                "merged",
                                                "archived",
                                                "rejected",
                                                "erased",
                                            ],
                                        ),
                                    ),
                                    _connector="OR",
                                ),
                                name="status_fits_its_reason",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("scope", "shared"),
                                    models.Q(
                                        ("knowledge_type", 1),
                                        ("authority", "policy"),
                                        _connector="OR",
                                        _negated=True,
                                    ),
                                    _connector="OR",
                                ),
                                name="rules_are_shared",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Ground",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "derivation",
                                "memory",
                                "start",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("text_version", models.PositiveIntegerField()),
                        ("start", models.IntegerField()),
                        ("stop", models.IntegerField()),
                        (
                            "derivation",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="grounds",
                                to="memories.derivation",
                            ),
                        ),
                        (
                            "memory",
                            models.ForeignKey(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Dispute",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "memory",
                                "other",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        (
                            "memory",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="disputes",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "other",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Shelf",
                    fields=[
                        ("id", models.AutoField(primary_key=True, serialize=False)),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("domain_id", ledger.fields.IdField(max_length=40)),
                        ("owner_id", ledger.fields.IdField(blank=True, max_length=40)),
                        ("passage_count", models.IntegerField()),
                        ("term_count", models.BigIntegerField()),
                        ("ever_added", models.BigIntegerField()),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("domain_id", "owner_id"), name="one_shelf")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Postings",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "term",
                                "shelf",
                                "block",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("term", models.BigIntegerField()),
                        ("block", models.IntegerField()),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("packed", models.BinaryField()),
                        (
                            "shelf",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.shelf",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Passage",
                    fields=[
                        ("id", models.AutoField(primary_key=True, serialize=False)),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("block", models.IntegerField()),
                        ("start", models.IntegerField()),
                        ("stop", models.IntegerField()),
                        ("lift", models.FloatField()),
                        ("text_version", models.PositiveIntegerField()),
                        ("terms", models.BinaryField()),
                        (
                            "memory",
                            models.ForeignKey(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="passages",
                                to="memories.memory",
                            ),
                        ),
                        (
                            "shelf",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.shelf",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Space",
                    fields=[
                        ("id", models.AutoField(primary_key=True, serialize=False)),
                        ("model", models.TextField()),
                        ("url", models.TextField(blank=True)),
                        ("seal", models.TextField(default="")),
                        ("probe", models.BinaryField()),
                        ("dimension", models.PositiveIntegerField()),
                        ("floor", models.FloatField(default=0)),
                        ("active", models.BooleanField(default=False)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("active", True)),
                                fields=("active",),
                                name="one_active_space",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Embedding",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "passage",
                                "space",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("vector", pgvector.django.halfvec.HalfVectorField()),
                        (
                            "passage",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="embeddings",
                                to="memories.passage",
                            ),
                        ),
                        (
                            "shelf",
                            models.ForeignKey(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.shelf",
                            ),
                        ),
                        (
                            "space",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.space",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Subject",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("sub",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("name", models.CharField(max_length=200)),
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
                        "verbose_name": "data subject",
                        "constraints": [
                            models.UniqueConstraint(
                                models.F("organization"),
                                django.db.models.functions.text.Upper("name"),
                                condition=models.Q(("name", ""), _negated=True),
                                name="subject_name_unique",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="HistoricalMemory",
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
                            "mid",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("mid",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "scope",
                            models.CharField(
                                choices=[("shared", "Shared"), ("private", "Private")], default="shared"
                            ),
                        ),
                        (
                            "authority",
                            models.CharField(
                                choices=[
                                    ("policy", "Policy"),
                                    ("official", "Official"),
                                    ("team", "Team"),
                                    ("informal", "Informal"),
                                ],
                                default="official",
                            ),
                        ),
                        ("title", models.CharField(max_length=500)),
                        ("content", models.TextField()),
                        ("content_hash", models.CharField(max_length=64)),
                        (
                            "tags",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.CharField(), blank=True, default=list, size=None
                            ),
                        ),
                        ("metadata", models.TextField(default="{}")),
                        ("references", models.JSONField(blank=True, default=list)),
                        ("retirements", models.JSONField(blank=True, default=list)),
                        ("supersedes_version", models.PositiveIntegerField(blank=True, null=True)),
                        ("supersedes_offset", models.PositiveIntegerField(blank=True, null=True)),
                        ("occurred_at", models.DateTimeField()),
                        ("created_at", models.DateTimeField()),
                        ("updated_at", models.DateTimeField()),
                        ("expires_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "status",
                            models.CharField(
                                choices=[
                                    ("APPROVED", "Current"),
                                    ("PENDING", "Pending"),
                                    ("INACTIVE", "Inactive"),
                                ],
                                default="APPROVED",
                            ),
                        ),
                        (
                            "status_reason",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("", "Current"),
                                    ("awaiting_approval", "Awaiting approval"),
                                    ("conflict", "In conflict"),
                                    ("phantom", "Placeholder"),
                                    ("retired", "Retired"),
                                    ("expired", "Expired"),
                                    ("superseded", "Superseded"),
                                    ("merged", "Merged"),
                                    ("archived", "Archived"),
                                    ("rejected", "Rejected"),
                                    ("erased", "Erased"),
                                ],
                            ),
                        ),
                        ("reversible", models.BooleanField(default=False)),
                        ("version", models.PositiveIntegerField(default=1)),
                        ("text_version", models.PositiveIntegerField(default=1)),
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
                            "knowledge_type",
                            models.ForeignKey(
                                blank=True,
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="memories.knowledgetype",
                            ),
                        ),
                        (
                            "parent",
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
                            "superseded_by",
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
                            "supersedes",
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
                        "verbose_name": "historical memory",
                        "verbose_name_plural": "historical memories",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["mid", "ledger_seq"], name="memories_hi_mid_1fba7d_idx"),
                            models.Index(
                                fields=["organization", "created_at"], name="memories_hi_organiz_d379e2_idx"
                            ),
                            models.Index(
                                fields=["organization", "ledger_seq"], name="memories_hi_organiz_02b744_idx"
                            ),
                            models.Index(
                                condition=models.Q(("history_change_reason", ""), _negated=True),
                                fields=["history_date"],
                                name="version_reasoned",
                            ),
                            models.Index(
                                condition=models.Q(("subject__isnull", False)),
                                fields=["subject"],
                                name="version_about",
                            ),
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="HistoricalConsent",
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
                                default=functools.partial(ledger.fields.new_id, *("consent",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        (
                            "basis",
                            models.CharField(
                                choices=[
                                    ("consent", "Consent"),
                                    ("contract", "Contract"),
                                    ("legal_obligation", "Legal obligation"),
                                    ("vital_interests", "Vital interests"),
                                    ("public_task", "Public task"),
                                    ("legitimate_interests", "Legitimate interests"),
                                ]
                            ),
                        ),
                        (
                            "evidence",
                            models.TextField(
                                blank=True, help_text="How it was given, or where that is on record."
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
                        "verbose_name": "historical consent",
                        "verbose_name_plural": "historical consents",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="memories_hi_id_5e48d5_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="Consent",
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
                                default=functools.partial(ledger.fields.new_id, *("consent",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        (
                            "basis",
                            models.CharField(
                                choices=[
                                    ("consent", "Consent"),
                                    ("contract", "Contract"),
                                    ("legal_obligation", "Legal obligation"),
                                    ("vital_interests", "Vital interests"),
                                    ("public_task", "Public task"),
                                    ("legitimate_interests", "Legitimate interests"),
                                ]
                            ),
                        ),
                        (
                            "evidence",
                            models.TextField(
                                blank=True, help_text="How it was given, or where that is on record."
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
                            "subject",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="consents",
                                to="memories.subject",
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
            ],
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="memory",
            trigger=pgtrigger.compiler.Trigger(
                name="origin_never_changes",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition='WHEN (OLD."organization_id" IS DISTINCT FROM (NEW."organization_id") OR OLD."author_id" IS DISTINCT FROM (NEW."author_id") OR OLD."scope" IS DISTINCT FROM (NEW."scope") OR OLD."authority" IS DISTINCT FROM (NEW."authority") OR OLD."created_at" IS DISTINCT FROM (NEW."created_at"))',
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="5368548e21f37c7a178ef8afa1bc87f200384e01",
                    operation="UPDATE",
                    pgid="pgtrigger_origin_never_changes_30a47",
                    table="memories_memory",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.RunPython(add_types),
        # Posting lists are read whole and grow in place: keep each in its row while it fits, with room beside it.
        migrations.RunSQL(
            "ALTER TABLE memories_postings ALTER packed SET STORAGE EXTERNAL, "
            "SET (fillfactor = 70, toast_tuple_target = 8160)"
        ),
    ]
