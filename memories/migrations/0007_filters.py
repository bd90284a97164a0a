import django.db.models.lookups
from django.conf import settings
from django.db import migrations, models

import memories.kinds


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0005_cache_of_json"),
        ("memories", "0006_organization_beside_vectors"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["knowledge_type"], name="memory_of_type"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["organization", "occurred_at"], name="memory_occurred"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(django.db.models.lookups.Exact(memories.kinds.KindOf(), "Fact")),
                fields=["organization", "created_at"],
                name="memory_fact",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(django.db.models.lookups.Exact(memories.kinds.KindOf(), "Summary")),
                fields=["organization", "created_at"],
                name="memory_summary",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(django.db.models.lookups.Exact(memories.kinds.KindOf(), "Identity")),
                fields=["organization", "created_at"],
                name="memory_identity",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(django.db.models.lookups.Exact(memories.kinds.KindOf(), "Basic")),
                fields=["organization", "created_at"],
                name="memory_basic",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(django.db.models.lookups.Exact(memories.kinds.KindOf(), "Knowledge")),
                fields=["organization", "created_at"],
                name="memory_knowledge",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(django.db.models.lookups.Exact(memories.kinds.KindOf(), "Raw")),
                fields=["organization", "created_at"],
                name="memory_raw",
            ),
        ),
    ]
