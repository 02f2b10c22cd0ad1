from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0002_class_roles"),
    ]

    operations = [
        migrations.AddField(
            model_name="person",
            name="kept_session_hash",
            field=models.CharField(blank=True, default="", editable=False, max_length=129),
        ),
    ]
