from django.db import migrations


class Migration(migrations.Migration):
    initial = True

    # These only set the order: apps migrate by name, and this one is early. The libraries alter many fields,
    # and for each Django rebuilds every model that is linked to the user, of which there are few yet.
    dependencies = [
        ("guardian", "0004_restore_content_type_object_pk_index"),
        ("mfa", "0003_authenticator_type_uniq"),
        ("oauth2_provider", "0001_initial"),
        ("socialaccount", "0006_alter_socialaccount_extra_data"),
    ]

    operations = [
        # Unlogged, so that counting never waits for the disk. A crash forgets a minute's counts.
        migrations.RunSQL(
            "CREATE UNLOGGED TABLE IF NOT EXISTS api_requestcount "
            "(credential text, minute bigint, made bigint NOT NULL, PRIMARY KEY (credential, minute))",
            "DROP TABLE api_requestcount",
        ),
    ]
