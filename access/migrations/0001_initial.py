import django.db.models.deletion
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("forms_app", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PublishedForm",
            fields=[],
            options={
                "verbose_name": "form's readers",
                "verbose_name_plural": "readers by form",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("forms_app.form",),
        ),
        migrations.CreateModel(
            name="Ownership",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                ("form_school_id", models.BigIntegerField()),
                ("app_key", formcenter.columns.ExactCharField(max_length=64, verbose_name="owner app")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
                (
                    "form",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ownership",
                        to="forms_app.form",
                    ),
                ),
            ],
            options={
                "verbose_name": "form owner",
                "verbose_name_plural": "form owners",
            },
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                ("school_id", models.BigIntegerField(verbose_name="School id")),
                ("app_key", formcenter.columns.ExactCharField(max_length=64, verbose_name="App")),
                ("read_allowed", models.BooleanField(default=False, verbose_name="May read")),
                ("subscribe_allowed", models.BooleanField(default=False, verbose_name="May subscribe")),
                ("enabled", models.BooleanField(default=True, verbose_name="in force")),
                ("version", models.PositiveIntegerField(default=0, verbose_name="grant version")),
                ("updated_at", models.DateTimeField(auto_now=True, verbose_name="last changed")),
                (
                    "form",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="grants",
                        to="forms_app.form",
                    ),
                ),
            ],
            options={
                "verbose_name": "app grant",
                "verbose_name_plural": "app grants",
                "indexes": [models.Index(fields=["school_id", "app_key"], name="grants_by_school")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("form", "school_id", "app_key"), name="one_grant_per_consumer"
                    )
                ],
            },
        ),
    ]
