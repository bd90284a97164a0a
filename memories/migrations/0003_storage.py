from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("memories", "0002_built_in_types")]

    operations = [
        # Posting lists are read whole and grow in place: keep each in its row while it fits, with room beside it.
        migrations.RunSQL(
            "ALTER TABLE memories_postings ALTER packed SET STORAGE EXTERNAL, "
            "SET (fillfactor = 70, toast_tuple_target = 8160)"
        ),
    ]
