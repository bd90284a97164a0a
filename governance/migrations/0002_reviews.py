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


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0004_alter_domain_options"),
        ("governance", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
                        ]
                    ),
                ),
                ("history_change_reason", models.TextField(blank=True)),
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
                            ("overdue", "Nobody has confirmed it within its domain's review interval."),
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
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "indexes": [models.Index(fields=["id", "ledger_seq"], name="governance__id_ff92dd_idx")],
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
                        ]
                    ),
                ),
                ("history_change_reason", models.TextField(blank=True)),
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
                ("history_id", models.BigAutoField(editable=False, primary_key=True, serialize=False)),
                ("history_date", models.DateTimeField(db_index=True)),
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
                "indexes": [models.Index(fields=["id", "ledger_seq"], name="governance__id_18995b_idx")],
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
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
                            ("overdue", "Nobody has confirmed it within its domain's review interval."),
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
                    models.Index(fields=["organization", "resolution", "closed_at"], name="review_endings"),
                ],
            },
        ),
    ]
