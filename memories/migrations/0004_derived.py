import django.db.models.deletion
from django.db import migrations, models

import ledger.fields


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0001_initial"),
        ("memories", "0003_storage"),
    ]

    operations = [
        migrations.AddField(
            model_name="historicalmemory",
            name="retirements",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="historicalmemory",
            name="supersedes_offset",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="retirements",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="memory",
            name="supersedes_offset",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="Derivation",
            fields=[
                ("mid", ledger.fields.IdField(max_length=40, primary_key=True, serialize=False)),
                ("organization_id", ledger.fields.IdField(max_length=40)),
                ("kind", models.CharField(choices=[("Schema", "Schema"), ("Intention", "Intention")])),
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
        migrations.AddIndex(
            model_name="derivation",
            index=models.Index(fields=["domain", "kind", "created_at"], name="derivation_latest"),
        ),
    ]
