import functools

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
                    name="Source",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("src",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("name", models.CharField(max_length=200)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("folder", "Folder"),
                                    ("git", "Git repository"),
                                    ("transcripts", "Folder of Claude Code transcripts"),
                                ],
                                default="folder",
                            ),
                        ),
                        ("location", models.CharField(max_length=1000)),
                        ("branch", models.CharField(blank=True, max_length=200)),
                        ("folder", models.CharField(blank=True, max_length=1000, verbose_name="subfolder")),
                        ("columns", models.TextField(blank=True, max_length=2000)),
                        (
                            "category",
                            models.CharField(
                                choices=[
                                    ("policies", "Policies"),
                                    ("documentation", "Handbook, documentation or decision records"),
                                    ("team", "A team's wiki"),
                                    ("notes", "Notes and drafts"),
                                ],
                                default="documentation",
                            ),
                        ),
                        (
                            "authority",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("policy", "Policy"),
                                    ("official", "Official"),
                                    ("team", "Team"),
                                    ("informal", "Informal"),
                                ],
                            ),
                        ),
                        (
                            "minutes",
                            models.PositiveIntegerField(
                                default=60,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(44640),
                                ],
                                verbose_name="minutes between syncs",
                            ),
                        ),
                        ("paused", models.BooleanField(default=False)),
                        ("due_at", models.DateTimeField(blank=True, null=True)),
                        (
                            "domain",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                        (
                            "knowledge_type",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.knowledgetype",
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
                            "owner",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "abstract": False,
                    },
                ),
                migrations.CreateModel(
                    name="HistoricalSource",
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
                                default=functools.partial(ledger.fields.new_id, *("src",), **{}),
                                editable=False,
                                max_length=40,
                            ),
                        ),
                        ("name", models.CharField(max_length=200)),
                        (
                            "kind",
                            models.CharField(
                                choices=[
                                    ("folder", "Folder"),
                                    ("git", "Git repository"),
                                    ("transcripts", "Folder of Claude Code transcripts"),
                                ],
                                default="folder",
                            ),
                        ),
                        ("location", models.CharField(max_length=1000)),
                        ("branch", models.CharField(blank=True, max_length=200)),
                        ("folder", models.CharField(blank=True, max_length=1000, verbose_name="subfolder")),
                        ("columns", models.TextField(blank=True, max_length=2000)),
                        (
                            "category",
                            models.CharField(
                                choices=[
                                    ("policies", "Policies"),
                                    ("documentation", "Handbook, documentation or decision records"),
                                    ("team", "A team's wiki"),
                                    ("notes", "Notes and drafts"),
                                ],
                                default="documentation",
                            ),
                        ),
                        (
                            "authority",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("policy", "Policy"),
                                    ("official", "Official"),
                                    ("team", "Team"),
                                    ("informal", "Informal"),
                                ],
                            ),
                        ),
                        (
                            "minutes",
                            models.PositiveIntegerField(
                                default=60,
                                validators=[
                                    django.core.validators.MinValueValidator(1),
                                    django.core.validators.MaxValueValidator(44640),
                                ],
                                verbose_name="minutes between syncs",
                            ),
                        ),
                        ("paused", models.BooleanField(default=False)),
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
                            "owner",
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
                        "verbose_name": "historical source",
                        "verbose_name_plural": "historical sources",
                        "ordering": ["-ledger_seq"],
                        "get_latest_by": ("history_date", "history_id"),
                        "indexes": [
                            models.Index(fields=["id", "ledger_seq"], name="sources_his_id_2b48f3_idx")
                        ],
                    },
                    bases=(simple_history.models.HistoricalChanges, models.Model),
                ),
                migrations.CreateModel(
                    name="Piece",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("origin", ledger.fields.IdField(max_length=40)),
                        ("file", models.CharField()),
                        ("key", models.CharField()),
                        ("length", models.PositiveIntegerField()),
                        ("content", models.CharField()),
                        ("details", models.CharField()),
                        ("stamp", models.CharField(blank=True)),
                        ("ended", models.BooleanField(default=False)),
                        (
                            "memory",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="memories.memory",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [models.Index(fields=["origin", "file"], name="piece_place")],
                    },
                ),
                migrations.CreateModel(
                    name="Run",
                    fields=[
                        (
                            "id",
                            ledger.fields.IdField(
                                default=functools.partial(ledger.fields.new_id, *("run",), **{}),
                                editable=False,
                                max_length=40,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("upload", models.BinaryField(null=True)),
                        ("options", models.JSONField(default=dict)),
                        ("dry_run", models.BooleanField(default=False)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("started_at", models.DateTimeField(null=True)),
                        ("finished_at", models.DateTimeField(null=True)),
                        ("progress", models.CharField(blank=True)),
                        ("error", models.TextField(blank=True)),
                        ("counts", models.JSONField(default=dict)),
                        ("lines", models.JSONField(default=list)),
                        (
                            "domain",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="domains.domain",
                            ),
                        ),
                        (
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="runs",
                                to="sources.source",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "import",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("finished_at", None)),
                                fields=("source",),
                                name="one_sync_at_a_time",
                            )
                        ],
                    },
                ),
            ],
        ),
    ]
