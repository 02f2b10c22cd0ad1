import pytest

from formcenter.errors import Forbidden, InvalidInput, NotFound
from identity.actions.classes import Teacher, move_pupils, roll_over, save_class
from identity.actions.people import remove_people
from identity.models import Membership, Person, SchoolClass
from identity.models.grades import promoted
from identity.models.roles import Role
from identity.selectors.classes import (
    children_of,
    classes_in,
    classes_taught_by,
    guardians_of,
    pupils_taught_by,
)
from identity.selectors.rosters import list_members, members, members_with_roles, roster
from tests.callers import ok, refusal
from tests.factories import MembershipFactory
from tests.identity.browsing import enrol, parent, pupil, staff


@pytest.fixture
def ids(admin):
    return enrol(
        admin,
        pupil("1", "高一", guardians=("P1",)),
        pupil("2", "高二"),
        pupil("3", "高三", guardians=("P1", "P3", "T1")),
        staff("T1", "高一", "高二"),
        staff("T2", "高一"),
        parent("P1"),
        parent("P3"),
    )


@pytest.fixture
def classes(ids, school):
    return dict(school.classes.values_list("name", "id"))


def seating(school):
    return {
        member.number: member.class_name
        for member in list_members(members_with_roles(school.id, [Role.STUDENT]))
    }


def disable(user_id):
    Person.objects.filter(id=user_id).update(is_active=False)


def drop_membership(user_id):
    """As the mirror does, which leaves the class members behind."""
    Membership.objects.filter(person=user_id).delete()


def test_relations_hold_in_their_school_only(ids, classes, school, other_school):
    for user_id in ids.values():
        MembershipFactory(person=Person.objects.get(id=user_id), school=other_school)

    assert sorted(pupils_taught_by(ids["T1"], school.id)) == [ids["1"], ids["2"]]
    assert list(classes_taught_by(ids["T2"], school.id)) == [classes["高一"]]
    assert sorted(children_of(ids["P1"], school.id)) == [ids["1"], ids["3"]]
    assert list(guardians_of(ids["1"], school.id)) == [ids["P1"]]
    assert list(pupils_taught_by(ids["1"], school.id)) == []
    assert (
        list(pupils_taught_by(ids["T1"], other_school.id))
        == list(children_of(ids["P1"], other_school.id))
        == []
    )
    assert {member.class_name for member in list_members(members(other_school.id))} == {None}


@pytest.mark.parametrize("end", [disable, drop_membership])
def test_a_relation_ends_at_once_from_either_side(ids, school, end):
    for number in ("1", "T1", "P3"):
        end(ids[number])

    assert list(pupils_taught_by(ids["T1"], school.id)) == list(pupils_taught_by(ids["T2"], school.id)) == []
    assert list(children_of(ids["P1"], school.id)) == [ids["3"]]
    assert list(guardians_of(ids["3"], school.id)) == [ids["P1"]]
    assert list(children_of(ids["P3"], school.id)) == list(classes_taught_by(ids["T1"], school.id)) == []


def test_someone_who_comes_back_starts_with_no_relations(admin, ids, school):
    remove_people(admin.viewer, [ids["T1"]])
    MembershipFactory(person=Person.objects.get(id=ids["T1"]), school=school, roles=[Role.TEACHER])

    assert list(pupils_taught_by(ids["T1"], school.id)) == list(children_of(ids["T1"], school.id)) == []


def test_a_roster_is_pupils_and_named_people_once_each_in_one_query(
    ids, classes, school, other_admin, django_assert_num_queries
):
    people = roster(school.id, [classes["高一"], classes["高三"]], [ids["1"], ids["P1"], other_admin.id])

    with django_assert_num_queries(1):
        found = [(member.number, member.class_name) for member in list_members(people)]
    assert found == [("P1", None), ("1", "高一"), ("3", "高三")]
    assert [member.class_id for member in list_members(people)] == [None, classes["高一"], classes["高三"]]
    assert not roster(other_admin.school_id, classes.values()).exists()


def test_someone_with_two_of_the_roles_is_counted_once(person, school):
    person(Role.TEACHER, Role.LEADER), person(Role.STUDENT), person(Role.TEACHER, is_active=False)

    assert members_with_roles(school.id, [Role.TEACHER, Role.LEADER]).count() == 1


def test_a_moved_pupil_changes_teachers(admin, ids, classes, school):
    move_pupils(admin.viewer, [ids["3"]], classes["高一"])
    move_pupils(admin.viewer, [ids["1"]], None)

    assert list(pupils_taught_by(ids["T2"], school.id)) == [ids["3"]]
    assert seating(school) == {"1": None, "2": "高二", "3": "高一"}


def test_only_pupils_sit_and_only_teachers_teach(admin, other_admin, ids, classes):
    with pytest.raises(InvalidInput):
        move_pupils(admin.viewer, [ids["T1"]], classes["高一"])
    for user_id in (ids["1"], ids["P1"], other_admin.id):
        with pytest.raises(InvalidInput):
            save_class(admin.viewer, classes["高一"], "高一", [Teacher(user_id)])


def test_saving_a_class_replaces_its_teachers_and_keeps_its_pupils(admin, ids, classes, school):
    save_class(admin.viewer, classes["高一"], "新名", [Teacher(ids["T1"])])

    assert list(classes_taught_by(ids["T2"], school.id)) == []
    assert seating(school)["1"] == "新名"
    with pytest.raises(InvalidInput, match="新名"):
        save_class(admin.viewer, None, " 新名", [])


def test_a_class_is_managed_by_its_own_schools_admin_alone(other_admin, teacher, ids, classes):
    class_id = classes["高一"]
    for caller, refused in ((other_admin, NotFound), (teacher, Forbidden)):
        for action, arguments in (
            (save_class, (class_id, "x", [])),
            (move_pupils, ([], class_id)),
            (roll_over, ({class_id: "x"},)),
            (roll_over, ({}, [class_id])),
        ):
            with pytest.raises(refused):
                action(caller.viewer, *arguments)


@pytest.mark.parametrize(("leave_school", "gone"), [(False, set()), (True, {"3", "P3"})])
def test_a_year_rolls_over_without_touching_an_answer(admin, ids, classes, school, leave_school, gone):
    form = admin.publish()
    ok(admin.submit(form, {"note": "x"}, subjectId=ids["3"]))
    [before] = admin.rows(form)

    roll_over(
        admin.viewer, {classes["高一"]: "高二", classes["高二"]: "高三"}, [classes["高三"]], leave_school
    )

    assert seating(school) == {"1": "高二", "2": "高三"} | ({} if leave_school else {"3": None})
    assert ids.keys() - {row.number for row in members(school.id)} == gone
    # The number is the membership's, so it leaves with the pupil.
    assert admin.rows(form) == [before | {"subjectNumber": None if leave_school else "3"}]


def test_a_clash_of_names_changes_nothing(admin, classes, school):
    with pytest.raises(InvalidInput) as refused:
        roll_over(admin.viewer, {classes["高二"]: "高三"}, [classes["高一"]], leave_school=True)

    assert [problem.field for problem in refused.value.problems] == [classes["高二"].hex]
    assert seating(school) == {"1": "高一", "2": "高二", "3": "高三"}


@pytest.mark.parametrize(
    ("name", "next_year"),
    [
        ("高一(1)班", "高二(1)班"),
        ("初2(12)班", "初3(12)班"),
        ("五年级一班", "六年级一班"),
        ("七(3)班", "八(3)班"),
        ("11年级1班", "12年级1班"),
        ("Grade 9A", "Grade 10A"),
        *[
            (name, name)
            for name in ("高三(1)班", "六年级二班", "一班", "2026级1班", "高2026级1班", "Grade 12")
        ],
    ],
)
def test_next_years_name_is_suggested(name, next_year):
    assert promoted(name) == next_year


def test_classes_come_in_the_order_of_their_grades(admin, school):
    names = [
        "一年级二班",
        "一年级三班",
        "一年级十一班",
        "二年级一班",
        "高一(2)班",
        "高一(10)班",
        "高二(1)班",
        "高三(1)班",
    ]
    enrol(admin, *(pupil(str(n), name) for n, name in enumerate(reversed(names))))

    assert [row.name for row in classes_in(school.id)] == names
    assert list(seating(school).values()) == names


def test_the_api_lists_the_schools_classes_for_those_with_a_right(admin, other_admin, student, ids, classes):
    disable(ids["2"])
    SchoolClass.objects.create(school_id=other_admin.school_id, name="别校的班")

    assert ok(admin.get("admin/classes"))["items"] == [
        {"classId": classes[name].hex, "name": name, "grade": name, "pupils": pupils, "mine": False}
        for name, pupils in (("高一", 1), ("高二", 0), ("高三", 1))
    ]
    assert refusal(student.get("admin/classes"))[0] == 403
    assert refusal(other_admin.get("admin/classes", schId=admin.school_id))[0] == 403
