import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dictionary",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("school_id", models.BigIntegerField()),
                ("code", formcenter.columns.ExactCharField(max_length=64)),
                ("name", models.CharField(max_length=200)),
                ("items", formcenter.columns.DocumentField(default=list)),
                ("revision", models.PositiveIntegerField(default=1)),
                ("search_text", formcenter.columns.ExactTextField()),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("school_id", "code"), name="one_dictionary_per_code")
                ],
            },
        ),
        migrations.CreateModel(
            name="Form",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("school_id", models.BigIntegerField()),
                ("app_code", formcenter.columns.ExactCharField(default="form-center", max_length=64)),
                ("code", formcenter.columns.ExactCharField(max_length=49)),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("published", "Published"), ("disabled", "Disabled")],
                        default="draft",
                        max_length=16,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("revision", models.PositiveIntegerField(default=1)),
                ("settings", formcenter.columns.DocumentField(default=dict)),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("audience", formcenter.columns.DocumentField(default=list)),
                ("groups", formcenter.columns.DocumentField(default=list)),
                ("search_text", formcenter.columns.ExactTextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                ("live", models.BooleanField(default=True, null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("school_id", "app_code", "code", "live"), name="one_live_form_per_code"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="QuickApp",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("school_id", models.BigIntegerField()),
                ("app_code", formcenter.columns.ExactCharField(max_length=64)),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("enabled", models.BooleanField(default=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("school_id", "app_code"), name="one_quick_app_per_code")
                ],
            },
        ),
        migrations.CreateModel(
            name="DictionaryUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", formcenter.columns.ExactCharField(max_length=64)),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dictionary_uses",
                        to="forms_app.form",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("code", "form"), name="each_dictionary_use_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="FormVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                ("audience", formcenter.columns.DocumentField()),
                ("groups", formcenter.columns.DocumentField()),
                ("search_text", formcenter.columns.ExactTextField()),
                ("published_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="forms_app.form",
                    ),
                ),
                (
                    "published_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("form", "number"), name="each_version_once")],
            },
        ),
    ]
