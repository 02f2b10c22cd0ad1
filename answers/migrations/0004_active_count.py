from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("answers", "0003_fill_classes")]

    operations = [migrations.RenameField("ledger", "standing", "active")]
