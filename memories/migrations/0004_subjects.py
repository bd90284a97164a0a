import functools

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import simple_history.models
from django.conf import settings
from django.db import migrations, models

import ledger.events
import ledger.fields


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0003_subjects"),
        ("memories", "0003_storage"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="historicalknowledgetype",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
        ),
        migrations.AlterField(
            model_name="historicalmemory",
            name="event",
            field=models.CharField(choices=ledger.events.event_choices),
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
                        ]
                    ),
                ),
                ("history_change_reason", models.TextField(blank=True)),
                (
                    "id",
                    ledger.fields.IdField(
                        default=functools.partial(ledger.fields.new_id, *("sub",), **{}),
                        editable=False,
                        max_length=40,
                    ),
                ),
                ("name", models.CharField(max_length=200)),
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
                "verbose_name": "historical data subject",
                "verbose_name_plural": "historical data subjects",
                "ordering": ["-ledger_seq"],
                "get_latest_by": ("history_date", "history_id"),
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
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
            },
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
                        ]
                    ),
                ),
                ("history_change_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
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
                    models.TextField(blank=True, help_text="How it was given, or where that is on record."),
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
            },
            bases=(simple_history.models.HistoricalChanges, models.Model),
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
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
                    models.TextField(blank=True, help_text="How it was given, or where that is on record."),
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
        migrations.AddField(
            model_name="historicalmemory",
            name="subject",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="memories.subject",
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="subject",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="memories.subject",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)), fields=["subject"], name="memory_about"
            ),
        ),
        migrations.AddIndex(
            model_name="historicalsubject",
            index=models.Index(fields=["id", "ledger_seq"], name="memories_hi_id_0c2ccd_idx"),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                django.db.models.functions.text.Upper("name"),
                condition=models.Q(("name", ""), _negated=True),
                name="subject_name_unique",
            ),
        ),
        migrations.AddIndex(
            model_name="historicalconsent",
            index=models.Index(fields=["id", "ledger_seq"], name="memories_hi_id_5e48d5_idx"),
        ),
    ]
