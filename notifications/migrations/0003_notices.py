import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("answers", "0009_prefill_rows"),
        ("events", "0002_endpoint_pauses"),
        ("forms_app", "0006_prefill_rows"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="to_announce",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("key", models.UUIDField(unique=True)),
                ("school_id", models.BigIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("decide", "Decide"),
                            ("approved", "Approved"),
                            ("step_approved", "Step Approved"),
                            ("returned", "Returned"),
                            ("rejected", "Rejected"),
                            ("published", "Published"),
                            ("due", "Due"),
                        ],
                        max_length=16,
                    ),
                ),
                ("time", models.DateTimeField()),
                ("read", models.BooleanField(default=False)),
                ("waiting", models.BooleanField(null=True)),
                ("repeat_at", models.DateTimeField(null=True)),
                (
                    "answer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.answer",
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
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WaitingCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("school_id", models.BigIntegerField()),
                ("count", models.IntegerField()),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="forms_app.form"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(
                fields=["person", "school_id", "waiting", "time", "id"], name="notices_in_inbox"
            ),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["form", "school_id", "kind"], name="notices_by_form"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["waiting", "repeat_at"], name="notices_to_repeat"),
        ),
        migrations.AddConstraint(
            model_name="waitingcount",
            constraint=models.UniqueConstraint(
                fields=("person", "school_id", "form"), name="one_waiting_count"
            ),
        ),
    ]
