"""The name, number and class of an answer's subject, when it is sent."""

from typing import Any

from django.db.models import QuerySet

from answers.models.new_answer import SubjectClass
from answers.permissions.scopes import with_formula_number
from formcenter.db.prepared import prepared
from identity.directory import directory
from identity.models import ClassMember
from identity.permissions import Viewer


def class_of(user_id: int, school_id: int) -> SubjectClass:
    return SubjectClass(*min(_classes_of(user_id, school_id), default=()))


@prepared(False)
def _classes_of(user_id: int, school_id: int) -> QuerySet[ClassMember, Any]:
    members = ClassMember.objects.filter(person=user_id, school_class__school=school_id, teaches=False)
    return members.values_list("school_class", "school_class__name", "school_class__grade")


def name_of(viewer: Viewer, user_id: int) -> str:
    """Empty for someone of another school."""
    profile = viewer.profile if user_id == viewer.user_id else directory().profile(user_id)
    return profile.name if profile and viewer.school_id in profile.schools else ""


def number_of(viewer: Viewer, user_id: int) -> str:
    return with_formula_number(viewer, user_id).values_list("number", flat=True).first() or ""
