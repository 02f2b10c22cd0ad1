import pytest

from identity.models import Person
from identity.search import MAX_FOUND
from tests.callers import Caller, ok, refusal
from tests.identity.browsing import enrol, parent, pupil, staff


@pytest.fixture
def callers(admin):
    ids = enrol(
        admin,
        pupil("101", "一班", name="林小甲", guardians=("138",)),
        pupil("102", "二班", name="林小乙"),
        staff("109", "二班", name="林老师"),
        parent("138", name="林妈妈"),
    )
    Person.objects.update(must_change_password=False)
    return {
        person.name: Caller(person, admin.school_id) for person in Person.objects.filter(id__in=ids.values())
    }


def found(caller, **query):
    return {item["name"]: item["number"] for item in ok(caller.get("people", **query))["items"]}


def test_a_manager_searches_the_whole_school_and_no_other(callers, teacher, other_admin):
    assert found(teacher, keyword=" 小") == {"林小甲": "101", "林小乙": "102"}
    assert found(teacher, keyword="13") == {"林妈妈": "138"}
    assert found(teacher, keyword="%") == found(other_admin, keyword="林小甲") == {}
    assert refusal(other_admin.get("people", schId=teacher.school_id))[0] == 403


@pytest.mark.parametrize(
    ("who", "visible"),
    [
        ("林小甲", {"林小甲": "101", "林老师": None}),
        ("林妈妈", {"林妈妈": "138", "林小甲": "101", "林老师": None}),
        ("林老师", {"林老师": "109", "林小乙": "102"}),
    ],
)
def test_others_search_only_staff_and_their_own(callers, who, visible):
    everyone = [caller.id for caller in callers.values()]

    assert found(callers[who], keyword="林") == found(callers[who], userIds=everyone) == visible


def test_a_stranger_is_found_by_their_whole_name_and_never_by_number(callers):
    assert found(callers["林小甲"], keyword="林小乙") == {"林小乙": None}
    assert found(callers["林小甲"], keyword="102") == found(callers["林小甲"], keyword="109") == {}


def test_a_search_is_bounded(admin):
    enrol(admin, *(pupil(str(n)) for n in range(MAX_FOUND + 5)))

    assert len(found(admin)) == MAX_FOUND
    for query in ({"keyword": "x" * 999}, {"keyword": "\x00"}, {"userIds": [1] * 201}, {"userIds": "x"}):
        assert refusal(admin.get("people", **query)) == (400, 2, "invalid_input")


def test_me_names_ones_children(callers):
    child = {"userId": callers["林小甲"].id, "name": "林小甲", "number": "101", "className": "一班"}

    assert ok(callers["林妈妈"].get("me"))["children"] == [child]
