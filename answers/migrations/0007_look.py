import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("answers", "0006_draft_request_id"),
    ]

    operations = [
        migrations.CreateModel(
            name="Look",
            fields=[
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="answers.answer",
                    ),
                ),
            ],
        ),
    ]
