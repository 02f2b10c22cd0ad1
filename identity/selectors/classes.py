"""Current teachers, pupils and guardians. A relation counts only between enabled members of the school.

Each function but `pupil_counts` returns a lazy queryset, to iterate over or to use as a subquery.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, QuerySet

from identity.models import ClassMember, GradeHead, Guardianship, Membership, SchoolClass
from identity.models.grades import in_grade_order


def class_members_in(school_id: int) -> QuerySet[ClassMember]:
    # With a join, SQLite would start from all of the school's members, to find those of one class.
    is_member = Exists(Membership.objects.filter(school=school_id, person=OuterRef("person")))
    return ClassMember.objects.filter(is_member, school_class__school=school_id, person__is_active=True)


def heads_in(school_id: int) -> QuerySet[GradeHead]:
    return GradeHead.objects.filter(school=school_id, **_is_enabled_member("person", school_id))


def guardianships_in(school_id: int) -> QuerySet[Guardianship]:
    both_enabled = _is_enabled_member("guardian", school_id) | _is_enabled_member("pupil", school_id)
    return Guardianship.objects.filter(school=school_id, **both_enabled)


def classes_in(school_id: int) -> QuerySet[SchoolClass]:
    return SchoolClass.objects.filter(school=school_id).order_by(*in_grade_order("name"))


def pupil_counts(school_id: int, classes: Iterable[SchoolClass]) -> Counter[UUID]:
    """Reads only the pupils of these classes."""
    seats = class_members_in(school_id).filter(school_class__in=[each.id for each in classes], teaches=False)
    return Counter(dict(seats.values_list("school_class").annotate(Count("id"))))


def classes_taught_by(user_id: int, school_id: int) -> QuerySet[ClassMember, UUID]:
    return (
        class_members_in(school_id)
        .filter(person=user_id, teaches=True)
        .values_list("school_class", flat=True)
    )


def pupils_taught_by(user_id: int, school_id: int) -> QuerySet[ClassMember, int]:
    class_members = class_members_in(school_id).filter(
        school_class__in=classes_taught_by(user_id, school_id), teaches=False
    )
    return class_members.values_list("person", flat=True)


def teachers_of(school_id: int, pupils: Any) -> QuerySet[ClassMember]:
    """The teachers' places in the classes of `pupils` (user ids, or a subquery), once for each `pupil`."""
    places = class_members_in(school_id).filter(
        teaches=True, school_class__members__person__in=pupils, school_class__members__teaches=False
    )
    return places.annotate(pupil=F("school_class__members__person"))


def pupils_with_teachers(school_id: int) -> QuerySet[ClassMember, int]:
    taught = class_members_in(school_id).filter(teaches=True).values("school_class")
    return ClassMember.objects.filter(school_class__in=taught, teaches=False).values_list("person", flat=True)


def subjects_taught(school_ids: Collection[int]) -> QuerySet[ClassMember, tuple[int, str]]:
    """Each teacher with each of their subjects."""
    places = ClassMember.objects.filter(school_class__school__in=school_ids, teaches=True).exclude(
        school_subject=""
    )
    return places.values_list("person", "school_subject").distinct().order_by("school_subject")


def children_of(user_id: int, school_id: int) -> QuerySet[Guardianship, int]:
    return guardianships_in(school_id).filter(guardian=user_id).values_list("pupil", flat=True)


def guardians_of(user_id: int, school_id: int) -> QuerySet[Guardianship, int]:
    return guardianships_in(school_id).filter(pupil=user_id).values_list("guardian", flat=True)


def _is_enabled_member(relation: str, school_id: int) -> dict[str, Any]:
    return {f"{relation}__is_active": True, f"{relation}__memberships__school": school_id}
