"""实验班 of 高一 and 实验班 of 高二 are two classes, and must not become one."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from identity.actions.plan import Plan
from identity.actions.records import RecordProblem
from identity.models.grades import grade_in


def grade_conflicts(plan: Plan) -> Iterator[RecordProblem]:
    """A class's grade is what its own pupils' rows give, else the stored one, else the first row's."""
    rows = plan.listed_grades
    own = [(name, grade) for at, name, grade in rows if name in plan.changes[at].entry.state.classes]
    grades = {name: grade for _position, name, grade in reversed(rows)}
    grades |= {name: row.grade for name, row in plan.classes.items() if row.grade not in ("", grade_in(name))}
    grades.update(reversed(own))
    for position, name, grade in rows:
        if grade != grades[name]:
            message = _("“%(name)s” is in %(other)s. If %(grade)s has one too, put the grade into its name.")
            yield RecordProblem(
                position, "classes", message % {"name": name, "other": grades[name], "grade": grade}
            )
