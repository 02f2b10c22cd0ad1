import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("forms_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                (
                    "app_key",
                    formcenter.columns.ExactCharField(max_length=64, unique=True, verbose_name="App"),
                ),
                ("url", models.CharField(max_length=1000, verbose_name="Webhook address")),
                ("secret", models.CharField(max_length=200)),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
            ],
            options={
                "verbose_name": "webhook endpoint",
                "verbose_name_plural": "webhook endpoints",
            },
        ),
        migrations.CreateModel(
            name="Robot",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                ("school_id", models.BigIntegerField(unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("wecom", "WeCom"), ("dingtalk", "DingTalk")],
                        max_length=16,
                        verbose_name="chat app",
                    ),
                ),
                ("url", models.CharField(max_length=1000)),
                ("secret", models.CharField(blank=True, max_length=200)),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
            ],
            options={
                "verbose_name": "group robot",
                "verbose_name_plural": "group robots",
            },
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                ("school_id", models.BigIntegerField()),
                ("last_round_at", models.DateTimeField()),
                ("last_due", models.DateTimeField(null=True)),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="forms_app.form"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stream",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                (
                    "medium",
                    models.CharField(
                        choices=[("webhook", "Webhook"), ("robot", "Group robot"), ("email", "E-mail")],
                        max_length=16,
                        verbose_name="sent by",
                    ),
                ),
                ("receiver", formcenter.columns.ExactCharField(max_length=64)),
                ("pool", formcenter.columns.ExactCharField(max_length=80)),
                ("waiting", models.BooleanField(default=True)),
                ("resting_until", models.DateTimeField(null=True)),
                ("holder", models.UUIDField(null=True)),
                ("held_until", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["waiting", "pool", "resting_until"], name="streams_waiting")
                ],
            },
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reminders",
                        to="events.campaign",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "subject"), name="one_reminder_per_subject")
                ],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("school_id", models.BigIntegerField(verbose_name="School id")),
                ("event_id", models.UUIDField(default=uuid.uuid4)),
                ("type", models.CharField(max_length=32, verbose_name="event")),
                ("seq", models.PositiveBigIntegerField(default=0)),
                ("time", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("grant_version", models.PositiveIntegerField(null=True, verbose_name="grant version")),
                ("cleared_version", models.PositiveIntegerField(null=True)),
                ("holds_answer", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("withheld", "Withheld"),
                        ],
                        default="pending",
                        max_length=16,
                        verbose_name="state",
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0, verbose_name="tries")),
                ("last_reply", models.CharField(blank=True, max_length=32)),
                ("body", models.BinaryField()),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="forms_app.form",
                        to_field="uuid",
                    ),
                ),
                (
                    "stream",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="events.stream",
                    ),
                ),
            ],
            options={
                "verbose_name": "delivery",
                "verbose_name_plural": "deliveries",
                "indexes": [
                    models.Index(fields=["stream", "state", "seq", "time"], name="deliveries_in_order"),
                    models.Index(fields=["school_id", "time"], name="deliveries_by_school"),
                    models.Index(fields=["state", "time"], name="deliveries_by_state"),
                ],
            },
        ),
    ]
