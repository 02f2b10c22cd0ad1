"""The class that an answer's subject is in when it is sent."""

from typing import Any

from django.db.models import QuerySet

from answers.models.new_answer import SubjectClass
from formcenter.db.prepared import prepared
from identity.models import ClassMember


def class_of(user_id: int, school_id: int) -> SubjectClass:
    return SubjectClass(*next(iter(_classes_of(user_id, school_id)), ()))


@prepared(False)
def _classes_of(user_id: int, school_id: int) -> QuerySet[ClassMember, Any]:
    members = ClassMember.objects.filter(person=user_id, school_class__school=school_id, teaches=False)
    return members.order_by("school_class").values_list(
        "school_class", "school_class__name", "school_class__grade"
    )
