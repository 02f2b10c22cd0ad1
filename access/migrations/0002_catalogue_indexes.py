from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("access", "0001_initial"),
        ("forms_app", "0008_catalogue_indexes"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="grant",
            name="grants_by_school",
        ),
        migrations.AddIndex(
            model_name="grant",
            index=models.Index(
                fields=["school_id", "app_key", "enabled", "read_allowed", "form"], name="grants_by_app"
            ),
        ),
        migrations.AddIndex(
            model_name="ownership",
            index=models.Index(fields=["app_key", "form_school_id", "form"], name="forms_by_owner"),
        ),
    ]
