from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("events", "0004_reminders_as_notices")]
    operations = [migrations.DeleteModel(name="Reminder")]
