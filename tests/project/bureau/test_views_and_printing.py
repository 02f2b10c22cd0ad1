from answers.models import SavedView
from identity.models.roles import Module, Role
from privacy.actions.erasure import Erasure
from tests.callers import ids, ok


def test_a_leader_prints_the_answers_of_their_schools_alone(district):
    form = district.publish("read")
    first, second, third = district.answer()

    assert ids(ok(district.leader.post("admin/data/print", formUuid=form))["items"]) == [first, second]
    assert district.leader.post("admin/data/print", formUuid=form, answerIds=[third]).status_code == 404


def test_a_view_across_schools_names_a_person_to_nobody_else_and_is_erased_with_them(district, person):
    form, leader = district.publish("read"), district.leader
    colleague = person(Role.BUREAU, school=leader.person.memberships.get().school)
    schools = {leader: district.schools[:2], colleague: district.schools[2:]}
    items = [{"userId": who.id, "access": "read", "schools": theirs} for who, theirs in schools.items()]
    ok(district.root.call("PUT", f"admin/forms/{form}/shares?schId=0", {"items": items}))
    named, place = district.admins[0], {"formUuid": form, "kind": "table"}
    by_person = [{"field": "$submitterId", "op": "eq", "value": named.id}]
    for name, filters in (("某人", by_person), ("全部", [])):
        ok(leader.post("admin/data/views", **place, name=name, shared=True, filters=filters))

    assert [view["name"] for view in ok(colleague.get("admin/data/views", **place))["items"]] == ["全部"]
    assert ok(named.get("admin/data/views", **place))["items"] == []
    Erasure.for_operator([named.id], named.school_id).run()
    assert [view.name for view in SavedView.objects.all()] == ["全部"]


def test_a_view_that_names_someone_in_the_leaders_own_school_is_not_listed_for_them(district, person):
    form, leader = district.publish("read"), district.leader
    at_home = person(Role.SCHOOL_ADMIN, school=leader.person.memberships.get().school, modules=Module)
    place = {"formUuid": form, "kind": "table"}
    by_person = [{"field": "$submitterId", "op": "eq", "value": at_home.id}]
    ok(at_home.post("admin/data/views", **place, name="某人", shared=True, filters=by_person))

    assert ok(leader.get("admin/data/views", **place))["items"] == []
