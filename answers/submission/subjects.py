"""What the school knows of an answer's subject: their class as it is sent, and their number as it is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from answers.models.items import Item
from formcenter.db.prepared import prepared
from identity.models import ClassMember, Membership


class SubjectClass(NamedTuple):
    id: UUID | None = None
    name: str = ""
    grade: str = ""


NO_CLASS = SubjectClass()


def class_of(user_id: int, school_id: int) -> SubjectClass:
    return SubjectClass(*next(iter(_classes_of(user_id, school_id)), ()))


@prepared(False)
def _classes_of(user_id: int, school_id: int) -> QuerySet[ClassMember, Any]:
    places = ClassMember.objects.filter(person=user_id, school_class__school=school_id, teaches=False)
    return places.order_by("school_class").values_list(
        "school_class", "school_class__name", "school_class__grade"
    )


def with_numbers(items: Sequence[Item], visible: QuerySet[Membership]) -> list[Item]:
    subjects = visible.filter(person__in={item.subject_id for item in items})
    numbers: dict[int | None, str | None] = dict(subjects.values_list("person", "number"))
    return [replace(item, subject_number=numbers.get(item.subject_id)) for item in items]
