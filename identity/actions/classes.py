"""Keeping a school's classes. Answers know nothing of classes, so none of this touches one."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, NotFound, Problem, refuse_any
from formcenter.transactions import retried_on_deadlock, writing
from identity import audit
from identity.actions.people import remove_people
from identity.actions.records import plain_label, text_faults
from identity.actions.register import kept_school, read_register
from identity.batching import BATCH, delete_in
from identity.models import ClassMember, Guardianship, MembershipRole, SchoolClass
from identity.models.classes import CLASS_NAME_LENGTH
from identity.roles import Role
from identity.viewer import Viewer


@retried_on_deadlock
@writing()
def save_class(viewer: Viewer, class_id: UUID | None, name: str, teachers: Collection[int]) -> SchoolClass:
    classes = _locked_classes(viewer, [class_id] if class_id else [])
    school_class = classes[class_id] if class_id else SchoolClass(school_id=viewer.school_id)
    school_class.name = plain_label(name)
    names = {key: row.name for key, row in classes.items()} | {school_class.id: school_class.name}
    problems = [Problem("name", fault) for _key, fault in _name_faults(names, [school_class.id])]
    register = read_register(viewer.school_id, teachers)
    if not all(user_id in register and register[user_id].standing.teaches for user_id in teachers):
        problems.append(Problem("teachers", _("Only teachers of this school can teach a class.")))
    refuse_any(problems)
    school_class.save()
    (school_class.members.filter(teaches=True) | school_class.members.filter(person__in=teachers)).delete()
    ClassMember.objects.bulk_create(
        ClassMember(school_class=school_class, person_id=user_id, teaches=True) for user_id in set(teachers)
    )
    audit.record(
        viewer, "class.saved", school_class.id.hex, name=school_class.name, teachers=sorted(teachers)
    )
    return school_class


@retried_on_deadlock
@writing()
def move_pupils(viewer: Viewer, user_ids: Collection[int], class_id: UUID | None) -> None:
    """Into that class, or out of any."""
    _locked_classes(viewer, [class_id] if class_id else [])
    register, pupils = read_register(viewer.school_id, user_ids), sorted(set(user_ids))
    if not all(user_id in register and register[user_id].standing.is_pupil for user_id in pupils):
        raise InvalidInput(Problem("", _("Only pupils of this school can be moved. Leave the others out.")))
    delete_in(ClassMember.objects.filter(school_class__school=viewer.school_id), "person", pupils)
    if class_id:
        seats = (ClassMember(school_class_id=class_id, person_id=user_id) for user_id in pupils)
        ClassMember.objects.bulk_create(seats, BATCH)
    audit.record(viewer, "pupils.moved", class_id.hex if class_id else "", people=pupils)


@retried_on_deadlock
@writing()
def roll_over(
    viewer: Viewer, names: Mapping[UUID, str], closing: Collection[UUID] = (), leave_school: bool = False
) -> None:
    """Renames classes all at once, so one may take the name that another gives up, and closes others.

    With `leave_school`, the pupils of the closed classes leave, and so do parents with no other child here.
    A problem's field is the id of its class.
    """
    classes = _locked_classes(viewer, [*names, *closing])
    final = {key: plain_label(names.get(key, row.name)) for key, row in classes.items() if key not in closing}
    renamed = {key: name for key, name in final.items() if key in names and name != classes[key].name}
    refuse_any(Problem(key.hex, fault) for key, fault in _name_faults(final, renamed))

    seats = ClassMember.objects.filter(school_class__in=closing, teaches=False)
    if leave_school and (graduates := set(seats.values_list("person", flat=True))):
        remove_people(viewer, graduates | _parents_only_of(graduates, viewer.school_id))
    SchoolClass.objects.filter(id__in=closing).delete()
    # Uniqueness is checked row by row, so each first steps aside to a name that nothing else has.
    for step in ({key: key.hex for key in renamed}, renamed):
        SchoolClass.objects.bulk_update(
            [SchoolClass(id=key, name=name) for key, name in step.items()], ["name"]
        )
    audit.record(
        viewer,
        "classes.rolled_over",
        "",
        renamed={classes[key].name: name for key, name in renamed.items()},
        closed=[classes[key].name for key in closing],
    )


def _locked_classes(viewer: Viewer, needed: Collection[UUID]) -> dict[UUID, SchoolClass]:
    classes = kept_school(viewer, lock=True).classes.in_bulk()
    if not classes.keys() >= set(needed):
        raise NotFound("class_not_found", _("This school has no such class."))
    return classes


def _name_faults(names: Mapping[UUID, str], changed: Collection[UUID]) -> Iterator[tuple[UUID, str]]:
    uses = Counter(map(plain_label, names.values()))
    for key in changed:
        yield from ((key, fault) for fault in text_faults(names[key], CLASS_NAME_LENGTH))
        if names[key] and uses[names[key]] > 1:
            yield key, _("Another class would have the name “%(name)s” too.") % {"name": names[key]}


def _parents_only_of(pupils: set[int], school_id: int) -> set[int]:
    """Guardians who have no other child here, and no role but parent."""
    ties = list(Guardianship.objects.filter(school=school_id).values_list("guardian", "pupil"))
    other_roles = MembershipRole.objects.filter(membership__school=school_id).exclude(role=Role.PARENT)
    staying = {guardian for guardian, pupil in ties if pupil not in pupils}
    staying.update(other_roles.values_list("membership__person", flat=True))
    return {guardian for guardian, _pupil in ties} - staying
