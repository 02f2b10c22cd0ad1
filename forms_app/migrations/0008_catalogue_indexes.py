from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forms_app", "0007_bureau_shares"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="form",
            index=models.Index(fields=["school_id", "live", "status"], name="forms_by_status"),
        ),
    ]
