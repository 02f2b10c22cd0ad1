import re
import uuid

import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import formcenter.columns

# A copy of `identity.grades` as it was, which may change.
NUMERALS = "一二三四五六七八九"
NUMBERED = re.compile(
    r"([高初]) ?([一二三四]|[1-4](?![0-9]))"
    r"|([一二三四五六七八九](?=[0-9])|[一二三四五六七八九1-9](?=年| ?\())"
)
NAMED = re.compile(
    r"(?:[高初小]|高中|初中|小学)?[0-9]{2,4}[级届]"
    r"|(?:十[一二]?|1[0-2])年级"
    r"|(?:Grade|Year) [0-9]{1,2}(?![0-9])"
)


def grade_in(class_name: str) -> str:
    if numbered := NUMBERED.match(class_name):
        year = numbered[2] or numbered[3]
        numeral = NUMERALS[int(year) - 1] if year.isascii() else year
        return f"{numbered[1]}{numeral}" if numbered[1] else f"{numeral}年级"
    return named[0] if (named := NAMED.match(class_name)) else ""


def fill_grades(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    classes = apps.get_model("identity", "SchoolClass").objects.using(schema_editor.connection.alias)
    rows = list(classes.all())
    for row in rows:
        row.grade = grade_in(row.name)
    classes.bulk_update(rows, ["grade"], 500)


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="classmember",
            name="is_class_teacher",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="classmember",
            name="school_subject",
            field=formcenter.columns.ExactCharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="schoolclass",
            name="grade",
            field=formcenter.columns.ExactCharField(
                blank=True, default="", max_length=100, verbose_name="Grade"
            ),
        ),
        migrations.CreateModel(
            name="GradeHead",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("grade", formcenter.columns.ExactCharField(max_length=100)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="headships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "school",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="grade_heads",
                        to="identity.school",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("school", "grade", "person"), name="each_head_once")
                ],
            },
        ),
        migrations.RunPython(fill_grades, migrations.RunPython.noop),
    ]
