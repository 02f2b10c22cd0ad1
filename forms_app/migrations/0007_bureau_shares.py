import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("forms_app", "0006_prefill_rows"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="BureauShare",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("bureau_school_id", models.BigIntegerField()),
                ("school_id", models.BigIntegerField()),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("count", "Count"),
                            ("read", "Read"),
                            ("handle", "Handle"),
                            ("manage", "Manage"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "form",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="forms_app.form",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("form", "school_id", "person"), name="one_bureau_share_each"
                    )
                ],
            },
        ),
    ]
