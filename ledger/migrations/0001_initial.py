import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import ledger.events
import ledger.fields
import ledger.migrating


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        ledger.migrating.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Cursor",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "organization_id",
                                "follower",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("follower", models.CharField()),
                        ("seq", models.BigIntegerField(default=0)),
                    ],
                ),
                migrations.CreateModel(
                    name="Entry",
                    fields=[
                        (
                            "pk",
                            models.CompositePrimaryKey(
                                "organization_id",
                                "seq",
                                blank=True,
                                editable=False,
                                primary_key=True,
                                serialize=False,
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("seq", models.BigIntegerField()),
                        ("format", models.PositiveSmallIntegerField(default=1)),
                        ("at", models.DateTimeField()),
                        ("event", models.CharField(choices=ledger.events.event_choices)),
                        (
                            "operation",
                            models.CharField(
                                blank=True,
                                choices=[
                                    ("put", "Put"),
                                    ("put_if", "Put If"),
                                    ("move", "Move"),
                                    ("delete", "Delete"),
                                ],
                            ),
                        ),
                        ("user_id", ledger.fields.IdField(blank=True, max_length=40)),
                        ("on_behalf_of", ledger.fields.IdField(blank=True, max_length=40)),
                        ("credential_id", ledger.fields.IdField(blank=True, max_length=40)),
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
                        ("subject", ledger.fields.IdField(max_length=40)),
                        ("state", models.JSONField()),
                        ("commitment", models.CharField(blank=True, max_length=64)),
                        ("chain", models.CharField(max_length=64)),
                    ],
                    options={
                        "verbose_name_plural": "entries",
                    },
                ),
                migrations.CreateModel(
                    name="Ledger",
                    fields=[
                        (
                            "organization_id",
                            ledger.fields.IdField(max_length=40, primary_key=True, serialize=False),
                        ),
                        ("seq", models.BigIntegerField(default=0)),
                        (
                            "chain",
                            models.CharField(
                                default="0000000000000000000000000000000000000000000000000000000000000000",
                                max_length=64,
                            ),
                        ),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("READY", "Ready"),
                                    ("FROZEN_RECOVERABLE", "Frozen Recoverable"),
                                    ("FROZEN_HUMAN", "Frozen Human"),
                                ],
                                default="READY",
                            ),
                        ),
                    ],
                ),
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
                migrations.CreateModel(
                    name="Access",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("organization_id", ledger.fields.IdField(max_length=40)),
                        ("at", models.DateTimeField()),
                        ("user_id", ledger.fields.IdField(max_length=40)),
                        ("credential_id", ledger.fields.IdField(blank=True, max_length=40)),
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
                        ("action", models.CharField()),
                        ("subject", ledger.fields.IdField(max_length=40)),
                        ("version", models.PositiveIntegerField()),
                        ("with_content", models.BooleanField()),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                fields=["subject", "user_id", "with_content", "id"],
                                include=("organization_id",),
                                name="access_by_subject",
                            )
                        ],
                    },
                ),
            ],
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="bd80cdea55986d8dc4a873a0796f1dd071e72f1d",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_af900",
                    table="ledger_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="never_emptied",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'The ledger cannot be emptied';",
                    hash="bc180efda2c534b7e337b920a5d4d42e7beaf663",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_never_emptied_0f489",
                    table="ledger_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="gapless",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="\n                    IF NEW.seq <> 1 + coalesce(\n                        (SELECT max(seq) FROM ledger_entry WHERE organization_id = NEW.organization_id), 0\n                    ) THEN\n                        RAISE EXCEPTION 'A ledger entry must follow the last one';\n                    END IF;\n                    RETURN NEW;\n                ",
                    hash="1786dec3c07207e25a7a525172e8274c963c34a8",
                    operation="INSERT",
                    pgid="pgtrigger_gapless_0dc3f",
                    table="ledger_entry",
                    when="BEFORE",
                ),
            ),
        ),
    ]
