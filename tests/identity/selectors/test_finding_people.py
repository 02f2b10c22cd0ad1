import pytest

from identity.models import Person
from identity.models.roles import Module, Role
from identity.selectors.search import MAX_FOUND, nameable
from tests.callers import Caller, ok, refusal
from tests.identity.browsing import enrol, parent, pupil, staff

STAFF = {"林老师", "林主任"}


@pytest.fixture
def callers(admin):
    """林小甲 and 林小妹 share a mother, 林小甲 and 林小弟 a father; 林同学 sits with 林小甲."""
    ids = enrol(
        admin,
        pupil("101", "一班", name="林小甲", guardians=("138", "139")),
        pupil("102", "二班", name="林小乙", guardians=("137",)),
        pupil("103", "一班", name="林同学", guardians=("136",)),
        pupil("104", "三班", name="林小妹", guardians=("138",)),
        pupil("105", "四班", name="林小弟", guardians=("139",)),
        staff("109", "二班", name="林老师"),
        staff("108", "一班", name="林主任", modules=frozenset({Module.DATA})),
        staff("107", name="林科长", roles=frozenset({Role.BUREAU})),
        parent("138", name="林妈妈"),
        parent("139", name="林爸爸"),
        parent("137", name="林乙父"),
        parent("136", name="林同父"),
    )
    Person.objects.update(must_change_password=False)
    return {
        person.name: Caller(person, admin.school_id) for person in Person.objects.filter(id__in=ids.values())
    }


def found(caller, **query):
    return {item["name"]: item["number"] for item in ok(caller.get("people", **query))["items"]}


def test_an_admin_searches_the_whole_school_and_no_other(callers, admin, other_admin):
    assert found(admin, keyword=" 小甲") == {"林小甲": "101"}
    assert found(admin, keyword="138") == {"林妈妈": "138"}
    assert found(admin, keyword="%") == found(other_admin, keyword="林小甲") == {}
    assert refusal(other_admin.get("people", schId=admin.school_id))[0] == 403


def test_a_teacher_who_manages_answers_sees_only_her_own_pupils_numbers(callers):
    teacher, own = callers["林主任"], {"林小甲": "101", "林同学": "103"}
    everyone = [caller.id for caller in callers.values()]

    assert found(teacher, keyword="林") == found(teacher, userIds=everyone) == dict.fromkeys(callers) | own
    assert found(teacher, keyword="1") == own
    assert found(teacher, keyword="102") == found(teacher, keyword="138") == {}


def test_the_order_does_not_follow_hidden_numbers(admin, teacher):
    enrol(admin, parent("1", name="Lin B"), parent("2", name="Lin C"), parent("3", name="Lin A"))

    assert list(found(admin, keyword="Lin")) == ["Lin B", "Lin C", "Lin A"]
    assert list(found(teacher, keyword="Lin")) == ["Lin A", "Lin B", "Lin C"]


@pytest.mark.parametrize(
    ("who", "contacts"),
    [
        ("林小甲", {"林小甲", "林妈妈", "林爸爸", "林小妹", "林小弟", "林同学"}),
        ("林妈妈", {"林妈妈", "林小甲", "林小妹", "林爸爸", "林同学"}),
        ("林小乙", {"林小乙", "林乙父"}),
    ],
)
def test_a_family_finds_and_names_only_staff_itself_and_classmates(callers, who, contacts):
    caller, everyone = callers[who], [caller.id for caller in callers.values()]

    assert found(caller, keyword="林") == found(caller, userIds=everyone) == dict.fromkeys(contacts | STAFF)
    assert nameable(caller.viewer, everyone) == {callers[name].id for name in contacts | STAFF}
    assert found(caller, keyword="林同父") == found(caller, keyword="1") == {}


def test_other_staff_find_a_stranger_by_their_whole_name_and_may_name_them(callers):
    teacher, stranger = callers["林老师"], callers["林小甲"]

    assert found(teacher, keyword="林") == dict.fromkeys(STAFF) | {"林小乙": "102"}
    assert found(teacher, keyword="林小甲") == {"林小甲": None}
    assert found(teacher, keyword="101") == found(teacher, userIds=[stranger.id]) == {}
    assert nameable(teacher.viewer, [stranger.id]) == {stranger.id}


@pytest.mark.parametrize("who", ["林老师", "林主任"])
def test_a_search_can_be_limited_to_staff(callers, admin, who):
    assert found(callers[who], staff="true") == dict.fromkeys({*STAFF, admin.person.name})
    assert found(callers[who], staff="true", keyword="主") == {"林主任": None}
    assert found(callers[who], staff="true", keyword="林小乙") == {}


def test_a_search_is_bounded(admin):
    enrol(admin, *(pupil(str(n)) for n in range(MAX_FOUND + 5)))

    assert len(found(admin)) == MAX_FOUND
    for query in ({"keyword": "x" * 999}, {"keyword": "\x00"}, {"userIds": [1] * 201}, {"userIds": "x"}):
        assert refusal(admin.get("people", **query)) == (400, 2, "invalid_input")


def test_me_names_ones_children(callers):
    child = {"userId": callers["林小乙"].id, "name": "林小乙", "number": "102", "className": "二班"}

    assert ok(callers["林乙父"].get("me"))["children"] == [child]
