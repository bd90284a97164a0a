from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0001_initial"),
        ("memories", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="historicalmemory",
            index=models.Index(
                condition=models.Q(("history_change_reason", ""), _negated=True),
                fields=["history_date"],
                name="version_reasoned",
            ),
        ),
        migrations.AddIndex(
            model_name="historicalmemory",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)), fields=["subject"], name="version_about"
            ),
        ),
    ]
