import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import formcenter.columns


class Migration(migrations.Migration):
    dependencies = [
        ("answers", "0010_steps"),
        ("forms_app", "0006_prefill_rows"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TargetTotals",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("through", models.PositiveBigIntegerField(default=0)),
                ("answers", models.PositiveIntegerField(default=0)),
                ("counts", formcenter.columns.DocumentField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="target",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="target_subject",
            field=formcenter.columns.ExactCharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="draft",
            name="target_id",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="heldanswer",
            name="target",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="heldanswer",
            name="target_subject",
            field=formcenter.columns.ExactCharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="participation",
            name="target_id",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["target", "ledger", "deleted"], name="answer_by_target"),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                fields=("form", "school_id", "author", "subject_id", "target_id"), name="each_draft_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(
                fields=("ledger", "period", "person", "target_id"), name="each_part_once"
            ),
        ),
        migrations.AddField(
            model_name="targettotals",
            name="ledger",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="answers.ledger",
            ),
        ),
        migrations.AddField(
            model_name="targettotals",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="targettotals",
            constraint=models.UniqueConstraint(fields=("ledger", "target"), name="one_total_per_target"),
        ),
        # Last, since on MySQL a foreign key needs one of these indexes at all times.
        migrations.RemoveConstraint(
            model_name="draft",
            name="one_draft_each",
        ),
        migrations.RemoveConstraint(
            model_name="participation",
            name="takes_part_once",
        ),
    ]
