"""实验班 of 高一 and 实验班 of 高二 are two classes, and must not become one."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from identity.actions.plan import Plan
from identity.actions.records import RecordProblem
from identity.models.grades import grade_in


def grade_conflicts(plan: Plan) -> Iterator[RecordProblem]:
    """A class's grade is what its own pupils' rows give, else the stored one, else the first row's."""
    rows = [
        (position, name, record.grade, name in change.entry.state.classes)
        for position, (record, change) in enumerate(zip(plan.records, plan.changes, strict=True))
        if record.grade and record.classes and change.after.is_pupil
        for name in change.after.classes & plan.class_grades.keys()
    ]
    grades = {name: grade for _position, name, grade, _is_own in reversed(rows)}
    grades |= {name: row.grade for name, row in plan.classes.items() if row.grade not in ("", grade_in(name))}
    grades |= {name: grade for _position, name, grade, is_own in reversed(rows) if is_own}
    for position, name, grade, _is_own in rows:
        if grade != grades[name]:
            message = _("“%(name)s” is in %(other)s. If %(grade)s has one too, put the grade into its name.")
            yield RecordProblem(
                position, "classes", message % {"name": name, "other": grades[name], "grade": grade}
            )
