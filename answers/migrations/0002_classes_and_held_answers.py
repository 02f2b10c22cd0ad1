import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import answers.models.filling
import formcenter.columns


class Migration(migrations.Migration):
    dependencies = [
        ("answers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        default=answers.models.filling.random_id, primary_key=True, serialize=False
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("subject_class", formcenter.columns.ExactCharField(blank=True, max_length=100)),
                ("subject_grade", formcenter.columns.ExactCharField(blank=True, max_length=100)),
                ("submitted_on", models.DateField()),
                ("request_key", formcenter.columns.ExactCharField(max_length=64, null=True, unique=True)),
                ("request_digest", models.CharField(blank=True, max_length=64)),
                ("values", formcenter.columns.DocumentField()),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="subject_class",
            field=formcenter.columns.ExactCharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="answer",
            name="subject_grade",
            field=formcenter.columns.ExactCharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="answer",
            name="withdrawn",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="ledger",
            name="held",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="ledger",
            name="held_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="participation",
            name="held",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["ledger", "deleted", "subject_class"], name="answer_by_class"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["ledger", "deleted", "subject_grade"], name="answer_by_grade"),
        ),
        migrations.AddField(
            model_name="heldanswer",
            name="ledger",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="answers.ledger"
            ),
        ),
    ]
