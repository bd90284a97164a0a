from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("domains", "0004_single_sign_on")]

    operations = [
        migrations.DeleteModel(name="CacheEntry"),
        migrations.CreateModel(
            name="CacheEntry",
            fields=[
                ("cache_key", models.CharField(primary_key=True, serialize=False)),
                ("value", models.JSONField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
    ]
