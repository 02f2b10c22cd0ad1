"""Stored answers get the class that their subject has now, and those that were withdrawn say so."""

from typing import Any

from django.db import migrations
from django.db.models import F

STAFF_ROLES = (1, 2, 5, 6, 7)


def fill_classes(apps: Any, schema_editor: Any) -> None:
    answers = apps.get_model("answers", "Answer").objects
    ledgers = apps.get_model("answers", "Ledger").objects
    # Descending, so that a pupil of two classes ends in the one that a new answer would get.
    for room in apps.get_model("identity", "SchoolClass").objects.order_by("-id"):
        pupils = list(room.members.filter(teaches=False).values_list("person", flat=True))
        in_school = ledgers.filter(school_id=room.school_id).values("id")
        answers.filter(subject__in=pupils, ledger__in=in_school).update(
            subject_class=room.name, subject_grade=room.grade
        )


def open_tallies(apps: Any, schema_editor: Any) -> None:
    """Empty ones, which the worker finds behind and moves on."""
    tally = apps.get_model("answers", "Tally")
    tallied = tally.objects.values_list("ledger", flat=True).distinct()
    new = [tally(ledger_id=each, key=key) for each in tallied for key in ("$subjectClass", "$subjectGrade")]
    tally.objects.bulk_create(new, ignore_conflicts=True)


def mark_withdrawn(apps: Any, schema_editor: Any) -> None:
    """A withdrawal was logged as a deletion by the submitter. Staff also delete what they filed for others."""
    answers = apps.get_model("answers", "Answer").objects
    events = apps.get_model("answers", "AnswerEvent").objects
    by_submitter = events.filter(type="answer.deleted", operator=F("answer__submitter"))
    binned = answers.filter(id__in=by_submitter.values("answer"), deleted=True, status="pending")
    for answer_id in list(binned.values_list("id", flat=True)):
        answer = answers.select_related("ledger__form").get(id=answer_id)
        last = events.filter(answer=answer_id, type="answer.deleted").latest("seq")
        if last.operator_id == answer.submitter_id and _acted_for_own_family(apps, answer):
            answers.filter(id=answer_id).update(withdrawn=True)


def _acted_for_own_family(apps: Any, answer: Any) -> bool:
    person, school = answer.submitter_id, answer.ledger.school_id
    roles = apps.get_model("identity", "MembershipRole").objects.filter(
        membership__person=person, membership__school=school
    )
    if roles.exists() and not roles.filter(role__in=STAFF_ROLES).exists():
        return True
    ties = apps.get_model("identity", "Guardianship").objects.filter(guardian=person, pupil=answer.subject_id)
    is_family = answer.subject_id == person or ties.exists()
    return bool(is_family and answer.ledger.form.settings.get("allowEdit"))


class Migration(migrations.Migration):
    dependencies = [("answers", "0002_classes_and_held_answers"), ("identity", "0002_class_roles")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fill_classes, open_tallies, mark_withdrawn)
    ]
