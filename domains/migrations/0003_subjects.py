import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("domains", "0002_open_events"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="domain",
            name="domain_slug_unique",
        ),
        migrations.AddField(
            model_name="domain",
            name="archived_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
        migrations.AddField(
            model_name="historicaldomain",
            name="archived_at",
            field=models.DateTimeField(blank=True, editable=False, null=True),
        ),
        migrations.AddConstraint(
            model_name="domain",
            constraint=models.UniqueConstraint(
                models.F("organization"),
                django.db.models.functions.text.Upper("slug"),
                name="domain_slug_unique",
            ),
        ),
    ]
