import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import answers.models.filling
import formcenter.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("forms_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("position", models.PositiveBigIntegerField()),
                ("number", formcenter.columns.ExactCharField(max_length=80)),
                ("version", models.PositiveIntegerField()),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("processing", "Processing"),
                            ("done", "Done"),
                            ("rejected", "Rejected"),
                        ],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("deleted", models.BooleanField(default=False, null=True)),
                ("submitted_at", models.DateTimeField()),
                ("submitted_on", models.DateField()),
                ("request_key", formcenter.columns.ExactCharField(max_length=64, null=True, unique=True)),
                ("request_digest", models.CharField(blank=True, max_length=64)),
                ("remark", models.TextField(blank=True)),
                ("values", formcenter.columns.DocumentField()),
                (
                    "subject",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submitter",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ledger",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("school_id", models.BigIntegerField()),
                ("last_position", models.PositiveBigIntegerField(default=0)),
                ("last_seq", models.PositiveBigIntegerField(default=0)),
                ("standing", models.PositiveBigIntegerField(default=0)),
                ("seats_taken", formcenter.columns.DocumentField(default=dict)),
                ("unindexed", formcenter.columns.DocumentField(default=dict)),
                ("indexed_version", models.PositiveIntegerField(default=0)),
                ("erasures", models.PositiveIntegerField(default=0)),
                (
                    "form",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="forms_app.form",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="IndexEntry",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "ledger",
                        "deleted",
                        "field",
                        "term",
                        "answer",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("deleted", models.BooleanField()),
                ("field", formcenter.columns.ExactCharField(max_length=64)),
                ("term", formcenter.columns.ExactCharField(max_length=200)),
                ("tail", formcenter.columns.ExactTextField(blank=True)),
                ("verbatim", formcenter.columns.ExactTextField(blank=True)),
                (
                    "answer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.answer",
                    ),
                ),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AnswerEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("seq", models.PositiveBigIntegerField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("answer.submitted", "Answer submitted"),
                            ("answer.edited", "Answer edited"),
                            ("answer.status_changed", "Status changed"),
                            ("answer.deleted", "Answer deleted"),
                            ("answer.restored", "Answer restored"),
                        ],
                        max_length=32,
                    ),
                ),
                ("time", models.DateTimeField()),
                ("before", formcenter.columns.DocumentField(null=True)),
                ("after", formcenter.columns.DocumentField(null=True)),
                ("remark", models.TextField(blank=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="answers.answer"
                    ),
                ),
                (
                    "operator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.ledger",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="ledger",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="answers.ledger",
            ),
        ),
        migrations.CreateModel(
            name="Participation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        default=answers.models.filling.random_id, primary_key=True, serialize=False
                    ),
                ),
                ("period", models.CharField(blank=True, max_length=10)),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.ledger",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", formcenter.columns.ExactCharField(max_length=64)),
                ("through", models.PositiveBigIntegerField(default=0)),
                ("counts", formcenter.columns.DocumentField(default=dict, null=True)),
                (
                    "ledger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="answers.ledger",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uuid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
                ("school_id", models.BigIntegerField()),
                ("key", formcenter.columns.ExactCharField(max_length=100)),
                ("file_name", formcenter.columns.ExactCharField(max_length=255)),
                ("size", models.PositiveBigIntegerField()),
                ("image_type", models.CharField(blank=True, max_length=32)),
                ("uploaded_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "uploader",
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
            name="AnswerFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "answer",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="files",
                        to="answers.answer",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uses", to="answers.upload"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("school_id", models.BigIntegerField()),
                ("subject_id", models.BigIntegerField()),
                ("version", models.PositiveIntegerField()),
                ("values", formcenter.columns.DocumentField()),
                ("saved_at", models.DateTimeField(auto_now=True, db_index=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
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
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("form", "school_id", "author", "subject_id"), name="one_draft_each"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="ledger",
            constraint=models.UniqueConstraint(fields=("form", "school_id"), name="one_ledger_per_school"),
        ),
        migrations.AddIndex(
            model_name="indexentry",
            index=models.Index(fields=["answer", "field", "term"], name="entry_by_answer"),
        ),
        migrations.AddConstraint(
            model_name="answerevent",
            constraint=models.UniqueConstraint(fields=("ledger", "seq"), name="each_seq_once"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["ledger", "deleted"], name="answer_by_ledger"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["ledger", "deleted", "status"], name="answer_by_status"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["ledger", "deleted", "submitted_on"], name="answer_by_day"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["submitter", "ledger", "deleted"], name="answer_by_submitter"),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["subject", "ledger", "deleted"], name="answer_by_subject"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("ledger", "position"), name="each_position_once"),
        ),
        migrations.AddConstraint(
            model_name="participation",
            constraint=models.UniqueConstraint(fields=("ledger", "period", "person"), name="takes_part_once"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("ledger", "key"), name="one_tally_per_key"),
        ),
        migrations.AddConstraint(
            model_name="answerfile",
            constraint=models.UniqueConstraint(fields=("answer", "upload"), name="each_file_once"),
        ),
    ]
