from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("cerebro_site", "0001_shared_facts")]
    operations = [migrations.RunSQL("DELETE FROM cerebro_site_fact WHERE name LIKE '%secret key'", "")]
