import uuid

import django.utils.timezone
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("school_id", models.BigIntegerField()),
                ("uploader_id", models.BigIntegerField()),
                ("language", models.CharField(max_length=16)),
                ("kind", models.CharField(max_length=16)),
                ("target", formcenter.columns.ExactCharField(blank=True, max_length=200)),
                ("target_name", formcenter.columns.ExactTextField()),
                ("file_name", formcenter.columns.ExactCharField(max_length=255)),
                ("uploaded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(db_index=True)),
                ("sheets", formcenter.columns.DocumentField(default=list)),
                ("sheet", formcenter.columns.ExactTextField(blank=True)),
                ("header_row", models.PositiveIntegerField(default=1)),
                ("headings", formcenter.columns.DocumentField(default=list)),
                ("samples", formcenter.columns.DocumentField(default=list)),
                ("columns", formcenter.columns.DocumentField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("checking", "Checking"),
                            ("checked", "Checked"),
                            ("writing", "Writing"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="preview",
                        max_length=16,
                    ),
                ),
                ("dry_run", models.BooleanField(default=True)),
                ("skip_bad_rows", models.BooleanField(default=False)),
                ("holder", models.UUIDField(null=True)),
                ("held_until", models.DateTimeField(null=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("rows", models.PositiveIntegerField(default=0)),
                ("progress", models.PositiveIntegerField(default=0)),
                ("new_rows", models.PositiveIntegerField(default=0)),
                ("bad_rows", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0)),
                ("updated", models.PositiveIntegerField(default=0)),
                ("problems", formcenter.columns.DocumentField(default=list)),
                ("problem_count", models.PositiveIntegerField(default=0)),
                ("failure", models.TextField(blank=True)),
                ("newcomers", formcenter.columns.DocumentField(default=list)),
            ],
        ),
    ]
