import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    dependencies = [
        ("forms_app", "0004_version_dictionaries"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("key", formcenter.columns.ExactCharField(max_length=100)),
                ("file_name", formcenter.columns.ExactCharField(max_length=255)),
                ("size", models.PositiveBigIntegerField()),
                ("image_type", models.CharField(blank=True, max_length=32)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="form",
            name="format",
            field=models.CharField(
                choices=[("plain", "Plain"), ("markdown", "Markdown")], default="plain", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="formversion",
            name="format",
            field=models.CharField(
                choices=[("plain", "Plain"), ("markdown", "Markdown")], default="plain", max_length=16
            ),
        ),
        migrations.CreateModel(
            name="FormFileUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("published", models.BooleanField(default=False)),
                ("used_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="uses",
                        to="forms_app.formfile",
                    ),
                ),
                (
                    "form",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="file_uses",
                        to="forms_app.form",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("form", "file"), name="each_form_file_once")],
            },
        ),
    ]
