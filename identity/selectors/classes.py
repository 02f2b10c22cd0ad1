"""Who teaches and who guards whom, now. A tie holds only while both ends are enabled members of the school.

Each reader is a lazy queryset, to iterate over or to use as a subquery.
"""

from typing import Any
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from identity.models import ClassMember, GradeHead, Guardianship, SchoolClass
from identity.models.grades import in_grade_order


def class_members_in(school_id: int) -> QuerySet[ClassMember]:
    return ClassMember.objects.filter(school_class__school=school_id, **_present("person", school_id))


def heads_in(school_id: int) -> QuerySet[GradeHead]:
    return GradeHead.objects.filter(school=school_id, **_present("person", school_id))


def guardianships_in(school_id: int) -> QuerySet[Guardianship]:
    both_present = _present("guardian", school_id) | _present("pupil", school_id)
    return Guardianship.objects.filter(school=school_id, **both_present)


def classes_in(school_id: int) -> QuerySet[SchoolClass]:
    """In order, each with the count of its `pupils`."""
    seats = class_members_in(school_id).filter(school_class=OuterRef("id"), teaches=False)
    pupils = Subquery(seats.values("school_class").annotate(count=Count("id")).values("count"))
    classes = SchoolClass.objects.filter(school=school_id)
    return classes.annotate(pupils=Coalesce(pupils, 0)).order_by(*in_grade_order("name"))


def classes_taught_by(user_id: int, school_id: int) -> QuerySet[ClassMember, UUID]:
    return (
        class_members_in(school_id)
        .filter(person=user_id, teaches=True)
        .values_list("school_class", flat=True)
    )


def pupils_taught_by(user_id: int, school_id: int) -> QuerySet[ClassMember, int]:
    places = class_members_in(school_id).filter(
        school_class__in=classes_taught_by(user_id, school_id), teaches=False
    )
    return places.values_list("person", flat=True)


def children_of(user_id: int, school_id: int) -> QuerySet[Guardianship, int]:
    return guardianships_in(school_id).filter(guardian=user_id).values_list("pupil", flat=True)


def guardians_of(user_id: int, school_id: int) -> QuerySet[Guardianship, int]:
    return guardianships_in(school_id).filter(pupil=user_id).values_list("guardian", flat=True)


def _present(end: str, school_id: int) -> dict[str, Any]:
    return {f"{end}__is_active": True, f"{end}__memberships__school": school_id}
