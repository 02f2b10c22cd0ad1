"""Managing a school's classes. An answer stores its class by name, so nothing here changes an answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from formcenter.db.chunks import CHUNK_SIZE, delete_in
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import InvalidInput, NotFound, Problem, refuse_any
from identity.actions import audit
from identity.actions.people import remove_people
from identity.actions.records import normalize_grade, normalize_label, text_problems
from identity.actions.snapshot import managed_school, read_snapshot
from identity.models import ClassMember, GradeHead, Guardianship, MembershipRole, SchoolClass
from identity.models.classes import CLASS_NAME_LENGTH
from identity.models.grades import grade_in
from identity.models.roles import Role
from identity.permissions import Viewer


@dataclass(frozen=True)
class Teacher:
    """A teacher's part in one class."""

    user_id: int
    school_subject: str = ""
    is_class_teacher: bool = False


@retried_on_deadlock
@writing()
def save_class(
    viewer: Viewer, class_id: UUID | None, name: str, teachers: Collection[Teacher], grade: str | None = None
) -> SchoolClass:
    classes = _locked_classes(viewer, [class_id] if class_id else [])
    school_class = classes[class_id] if class_id else SchoolClass(school_id=viewer.school_id)
    previous = _logged(school_class) if class_id else None
    name = normalize_label(name)
    teachers = [replace(each, school_subject=normalize_label(each.school_subject)) for each in teachers]
    school_class.name, school_class.grade = name, _next_grade(school_class, name, grade)
    names = {key: row.name for key, row in classes.items()} | {school_class.id: name}
    problems = [Problem("name", message) for _key, message in _name_problems(names, [school_class.id])]
    problems += [Problem("grade", message) for message in _label_problems(school_class.grade)]
    refuse_any(problems + [Problem("teachers", message) for message in _teacher_problems(viewer, teachers)])
    school_class.save()
    user_ids = [each.user_id for each in teachers]
    school_class.members.filter(Q(teaches=True) | Q(person__in=user_ids)).delete()
    ClassMember.objects.bulk_create(
        ClassMember(
            school_class=school_class,
            person_id=each.user_id,
            teaches=True,
            is_class_teacher=each.is_class_teacher,
            school_subject=each.school_subject,
        )
        for each in teachers
    )
    if (now := _logged(school_class)) != previous:
        audit.record(viewer, "class.saved", school_class.id.hex, **now, previous=previous)
    return school_class


@retried_on_deadlock
@writing()
def move_pupils(viewer: Viewer, user_ids: Collection[int], class_id: UUID | None) -> None:
    """Moves them into that class, or with None out of their class."""
    classes = _locked_classes(viewer, [class_id] if class_id else [])
    snapshot, pupils = read_snapshot(viewer.school_id, user_ids), sorted(set(user_ids))
    if not all(user_id in snapshot and snapshot[user_id].state.is_pupil for user_id in pupils):
        raise InvalidInput(Problem("", _("Only pupils of this school can be moved. Leave the others out.")))
    delete_in(ClassMember.objects.filter(school_class__school=viewer.school_id), "person", pupils)
    if class_id:
        pupil_rows = (ClassMember(school_class_id=class_id, person_id=user_id) for user_id in pupils)
        ClassMember.objects.bulk_create(pupil_rows, CHUNK_SIZE)
    now = [classes[class_id].name] if class_id else []
    changed = {
        str(user_id): {"classes": [sorted(snapshot[user_id].state.classes), now]} for user_id in pupils
    }
    audit.record(viewer, "pupils.moved", class_id.hex if class_id else "", people=pupils, changed=changed)


@retried_on_deadlock
@writing()
def roll_over(
    viewer: Viewer,
    names: Mapping[UUID, str],
    closing: Collection[UUID] = (),
    leave_school: bool = False,
    grades: Mapping[UUID, str] | None = None,
) -> None:
    """Renames classes all at once, so one may take the name that another gives up, and closes others.

    `grades` are for classes whose grade does not follow their name. Grade heads move up with their classes.
    With `leave_school`, the pupils of the closed classes leave, and so do parents with no other child here.
    A problem's field is the id of its class.
    """
    grades = grades or {}
    classes = _locked_classes(viewer, [*names, *closing, *grades])
    final = {
        key: normalize_label(names.get(key, row.name)) for key, row in classes.items() if key not in closing
    }
    renamed = {key: name for key, name in final.items() if key in names and name != classes[key].name}
    next_grades = {key: _next_grade(classes[key], name, grades.get(key)) for key, name in final.items()}
    regraded = {key: grade for key, grade in next_grades.items() if grade != classes[key].grade}
    grade_problems = [(key, message) for key, grade in regraded.items() for message in _label_problems(grade)]
    refuse_any(
        Problem(key.hex, message) for key, message in [*_name_problems(final, renamed), *grade_problems]
    )

    pupil_rows = ClassMember.objects.filter(school_class__in=closing, teaches=False)
    if leave_school and (graduates := set(pupil_rows.values_list("person", flat=True))):
        remove_people(viewer, graduates | _parents_only_of(graduates, viewer.school_id))
    SchoolClass.objects.filter(id__in=closing).delete()
    # Uniqueness is checked row by row, so each class first gets a unique temporary name.
    for step in ({key: key.hex for key in renamed}, renamed):
        SchoolClass.objects.bulk_update(
            [SchoolClass(id=key, name=name) for key, name in step.items()], ["name"]
        )
    SchoolClass.objects.bulk_update(
        [SchoolClass(id=key, grade=grade) for key, grade in regraded.items()], ["grade"]
    )
    previous_heads, moved_heads = _move_heads(viewer.school_id, _successors(classes.values(), next_grades))
    audit.record(
        viewer,
        "classes.rolled_over",
        "",
        renamed={classes[key].name: name for key, name in renamed.items()},
        grades={final[key]: grade for key, grade in regraded.items()},
        closed=[classes[key].name for key in closing],
        heads=moved_heads,
        previous={"grades": {final[key]: classes[key].grade for key in regraded}, "heads": previous_heads},
    )


def _logged(school_class: SchoolClass) -> dict[str, object]:
    teachers = list(school_class.members.filter(teaches=True).order_by("person"))
    return {
        "name": school_class.name,
        "grade": school_class.grade,
        "teachers": [each.person_id for each in teachers],
        "class_teachers": [each.person_id for each in teachers if each.is_class_teacher],
        "school_subjects": {
            str(each.person_id): each.school_subject for each in teachers if each.school_subject
        },
    }


def _next_grade(row: SchoolClass, name: str, typed: str | None) -> str:
    """A grade that was read from the old name follows the new one, unless another is typed."""
    grade = row.grade if typed is None else normalize_grade(typed)
    follows_name = not grade or grade == row.grade == grade_in(row.name)
    return (follows_name and grade_in(name)) or grade


def _successors(classes: Iterable[SchoolClass], next_grades: Mapping[UUID, str]) -> dict[str, str]:
    """For each grade, the one that most of its classes go to: empty if they all close."""
    votes = defaultdict[str, Counter[str]](Counter)
    for row in classes:
        votes[row.grade].update([next_grades[row.id]] if row.id in next_grades else [])
    return {grade: max(sorted(to), key=to.__getitem__, default="") for grade, to in votes.items()}


def _move_heads(school_id: int, successors: Mapping[str, str]) -> list[dict[str, list[str]]]:
    """Returns the old and the new grades of each head who moved, by user id."""
    heads = GradeHead.objects.filter(school=school_id)
    before = set(heads.values_list("person", "grade"))
    after = {(user_id, new) for user_id, grade in before if (new := successors.get(grade, grade))}
    heads.delete()
    GradeHead.objects.bulk_create(
        GradeHead(school_id=school_id, person_id=user_id, grade=grade) for user_id, grade in after
    )
    moved = sorted({user_id for user_id, _grade in before ^ after})
    return [
        {str(head): sorted(grade for user_id, grade in pairs if user_id == head) for head in moved}
        for pairs in (before, after)
    ]


def _locked_classes(viewer: Viewer, needed: Collection[UUID]) -> dict[UUID, SchoolClass]:
    classes = managed_school(viewer, lock=True).classes.in_bulk()
    if not classes.keys() >= set(needed):
        raise NotFound("class_not_found", _("This school has no such class."))
    return classes


def _name_problems(names: Mapping[UUID, str], changed: Collection[UUID]) -> Iterator[tuple[UUID, str]]:
    uses = Counter(map(normalize_label, names.values()))
    for key in changed:
        yield from ((key, message) for message in text_problems(names[key], CLASS_NAME_LENGTH))
        if names[key] and uses[names[key]] > 1:
            yield key, _("Another class would have the name “%(name)s” too.") % {"name": names[key]}


def _teacher_problems(viewer: Viewer, teachers: Collection[Teacher]) -> Iterator[str]:
    user_ids = {each.user_id for each in teachers}
    snapshot = read_snapshot(viewer.school_id, user_ids)
    if not all(user_id in snapshot and snapshot[user_id].state.teaches for user_id in user_ids):
        yield _("Only teachers of this school can teach a class.")
    if len(user_ids) < len(teachers):
        yield _("List each teacher once, with all of their subjects.")
    for each in teachers:
        yield from _label_problems(each.school_subject)


def _label_problems(label: str) -> Iterable[str]:
    """Checks a grade or a school subject, which may be empty."""
    return text_problems(label, CLASS_NAME_LENGTH) if label else ()


def _parents_only_of(pupils: set[int], school_id: int) -> set[int]:
    """Guardians who have no other child here, and no role but parent."""
    guardianships = list(Guardianship.objects.filter(school=school_id).values_list("guardian", "pupil"))
    other_roles = MembershipRole.objects.filter(membership__school=school_id).exclude(role=Role.PARENT)
    staying = {guardian for guardian, pupil in guardianships if pupil not in pupils}
    staying.update(other_roles.values_list("membership__person", flat=True))
    return {guardian for guardian, _pupil in guardianships} - staying
