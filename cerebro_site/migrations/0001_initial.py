from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        # It has no model, so a restore leaves it as it is.
        migrations.RunSQL(
            "CREATE TABLE IF NOT EXISTS cerebro_site_fact (name text PRIMARY KEY, value text NOT NULL)",
            "DROP TABLE cerebro_site_fact",
        ),
    ]
