import django.db.models.deletion
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    dependencies = [
        ("forms_app", "0001_initial"),
        ("identity", "0002_class_roles"),
    ]

    operations = [
        migrations.AddField(
            model_name="form",
            name="class_form",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="form",
            name="defaults",
            field=formcenter.columns.DocumentField(default=dict),
        ),
        migrations.AddField(
            model_name="form",
            name="had_manager",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Share",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="identity.membership",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("form", "member"), name="one_share_each")],
            },
        ),
    ]
