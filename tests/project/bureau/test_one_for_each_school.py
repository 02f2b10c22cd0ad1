"""Who answers for a school, reads its answer and corrects it."""

import pytest

from identity.models import Membership, MembershipRole, School
from identity.models.roles import Module, Role
from tests.answers.wire import picture
from tests.callers import at_once, faults, ids, ok, refusal
from tests.factories import field, groups
from tests.imports.sheets import uploaded
from tests.privacy.traces import erase


@pytest.fixture
def staff(district, person):
    """Makes someone of the first school."""
    school = School.objects.get(id=district.schools[0])
    return lambda role, **details: person(role, school=school, **details)


def name(admin, form, *people, **more):
    return admin.call(
        "PUT", f"admin/forms/{form}/delegates", {"userIds": [each.id for each in people]} | more
    )


def task(caller, form):
    return next((each for each in ok(caller.get("todo"))["items"] if each["formUuid"] == form), None)


def correct(caller, answer, note, **more):
    return caller.post("answer/edit", answerId=answer, values={"note": note}, **more)


def send_back(district, answer, remark="数字有误"):
    ok(district.leader.post("admin/data/status", answerId=answer, status="rejected", remark=remark))


def test_it_is_for_platform_forms_with_names_and_known_schools(district):
    def problems(school, **settings):
        body = {"name": "表", "audience": ["TEACHER"], "groups": groups(field("note")), "settings": settings}
        return list(faults(district.root.post(f"admin/forms?schId={school}", **body)))

    assert problems(district.schools[0], oncePer="school") == ["settings.oncePer"]
    assert problems(0, oncePer="school", anonymous=True) == ["settings.anonymous"]
    assert problems(0, oncePer="school", schools=[999_999]) == ["settings.schools[0]"]
    assert problems(0, schools=district.schools) == ["settings.schools"]


def test_only_admins_leaders_and_named_staff_answer_whatever_their_rights(district, staff):
    form, admin = district.publish(oncePer="school", staffFill=None), district.admins[0]
    clerk, mighty = staff(Role.WORK_ACCOUNT), staff(Role.TEACHER, modules=Module, sees_all=True)
    leader, pupil = staff(Role.LEADER), staff(Role.STUDENT)

    assert refusal(name(leader, form, clerk))[1] == 3
    assert list(faults(name(admin, form, pupil, district.admins[1]))) == ["userIds[0]", "userIds[1]"]
    assert [each["userId"] for each in ok(name(admin, form, clerk))["items"]] == [clerk.id]

    assert [bool(task(each, form)) for each in (admin, leader, clerk, mighty, pupil)] == [1, 1, 1, 0, 0]
    for outsider in (mighty, pupil, district.root):
        assert refusal(outsider.submit(form, {"note": "不"}))[1] == 3
    assert refusal(mighty.submit(form, {"note": "不"}, subjectId=admin.id))[1] == 3
    assert refusal(admin.submit(form, {"note": "不"}, subjectId=leader.id))[1] == 3

    answer = clerk.answer(form, note="全校")
    assert refusal(leader.submit(form, {"note": "又"}))[2] == "already_answered"
    assert (
        refusal(correct(mighty, answer, "改"))[1]
        == refusal(pupil.get("answer/detail", answerId=answer))[1]
        == 3
    )
    for each in (admin, leader, clerk):
        assert ids(ok(each.get("answer/mine"))["items"]) == [answer]
        assert task(each, form)["answered"]
        assert task(each, form)["subjects"][0]["answeredBy"]["userId"] == clerk.id
    assert refusal(district.admins[1].get("answer/detail", answerId=answer))[0] == 404
    assert "管理员指定" in ok(leader.get("resolve", formUuid=form))["filling"]["readers"]


def test_a_delegate_loses_it_when_unnamed_no_longer_staff_or_gone(district, staff):
    form, admin = district.publish(oncePer="school"), district.admins[0]
    unnamed, demoted, gone = (staff(Role.TEACHER) for _ in range(3))
    first = ok(name(admin, form, unnamed, demoted, gone))
    answer = admin.answer(form, note="全校")

    ok(name(admin, form, demoted, gone, revision=first["revision"]))
    MembershipRole.objects.filter(membership__person=demoted.id).update(role=Role.PARENT)
    Membership.objects.filter(person=gone.id).delete()
    returned = Membership.objects.create(person=gone.person, school_id=admin.school_id)
    returned.roles.create(role=Role.TEACHER)

    assert refusal(name(admin, form, unnamed, revision=first["revision"]))[2] == "stale_revision"
    assert ok(admin.get(f"admin/forms/{form}/delegates"))["items"] == []
    for each in (unnamed, demoted, gone):
        assert refusal(each.get("answer/detail", answerId=answer))[1] == 3
        assert (task(each, form), ok(each.get("answer/mine"))["items"]) == (None, [])


def test_a_school_that_is_not_picked_neither_sees_nor_answers_it(district):
    form, outsider = district.publish(oncePer="school", schools=district.schools[:2]), district.admins[2]

    def listed(caller, path):
        return [each["formUuid"] for each in ok(caller.get(path))["items"]]

    for path in ("todo", "admin/forms", "admin/data/forms"):
        assert [listed(each, path) for each in district.admins] == [[form], [form], []]
    assert listed(district.leader, "admin/data/forms") == [form]
    for reply in (
        outsider.get("resolve", formUuid=form),
        outsider.submit(form, {"note": "不"}),
        outsider.get(f"admin/forms/{form}"),
        outsider.post("admin/data/list", formUuid=form),
        name(outsider, form),
    ):
        assert refusal(reply)[1:] == (3, "not_in_audience")


@pytest.mark.django_db(transaction=True)
def test_of_several_at_once_one_is_the_schools(district, staff):
    form, people = district.publish(oncePer="school"), [staff(Role.LEADER) for _ in range(4)]

    replies = at_once(*(lambda each=each: each.submit(form, {"note": "抢"}) for each in people))

    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert len(district.admins[0].rows(form)) == 1


def test_no_restore_status_or_import_makes_a_second_one(district, staff):
    form, admin = district.publish(oncePer="school"), district.admins[0]
    deleted = admin.answer(form, note="一")
    ok(admin.post("admin/data/delete", answerId=deleted))
    rejected = admin.answer(form, note="二")
    send_back(district, rejected)
    current = staff(Role.LEADER).answer(form, note="三")

    assert refusal(admin.post("admin/data/restore", answerId=deleted))[2] == "already_answered"
    assert refusal(admin.post("admin/data/status", answerId=rejected, status="done"))[2] == "already_answered"
    assert refusal(correct(admin, rejected, "改"))[0] == 409
    job = uploaded(admin, "answers", "note\n四", form)["id"]
    admin.post(f"admin/imports/{job}/start", skipBadRows=True)
    assert "本校已经填报过" in str(ok(admin.get(f"admin/imports/{job}"))["problems"])
    assert ids(admin.rows(form)) == [rejected, current]
    assert [each["returned"] for each in ok(admin.get("answer/mine"))["items"]] == [False, False]


def test_any_of_them_corrects_it_while_open_and_is_told_of_anothers_change(district, staff):
    form, admin, leader = district.publish(oncePer="school"), district.admins[0], staff(Role.LEADER)
    answer = admin.answer(form, note="初稿")
    ok(district.leader.post("admin/data/status", answerId=answer, status="done"))

    assert ok(correct(leader, answer, "校长改", revision=2))["status"] == "pending"
    assert refusal(correct(admin, answer, "管理员改", revision=2))[2] == "stale_revision"
    ok(district.root.call("POST", f"admin/forms/{form}/disable?schId=0"))
    assert refusal(correct(leader, answer, "迟了"))[2] == "disabled"
    assert admin.rows(form)[0]["values"] == {"note": "校长改"}


@pytest.mark.parametrize("by_step", [False, True])
def test_a_return_reaches_them_all_and_any_corrects_it_even_after_closing(district, staff, by_step):
    form, admin, clerk = district.publish(oncePer="school"), district.admins[0], staff(Role.TEACHER)
    if by_step:
        steps = [{"name": "教育局审核", "by": {"people": [district.leader.id]}}]
        ok(district.root.change(form, settings={"oncePer": "school", "steps": steps}))
    ok(name(admin, form, clerk))
    answer = admin.answer(form, note="初稿")
    if by_step:
        decision = {"answerId": answer, "revision": 1, "decision": "return", "comment": "数字有误"}
        ok(district.leader.post("answer/decide", **decision))
    else:
        send_back(district, answer)
    ok(district.root.call("POST", f"admin/forms/{form}/disable?schId=0"))

    for each in (admin, clerk):
        assert [(one["kind"], one["answerId"]) for one in ok(each.get("inbox"))["items"]] == [
            ("returned", answer)
        ]
        seen = ok(each.get("answer/detail", answerId=answer))
        assert (seen["returned"], seen["editable"], seen["remark"]) == (True, True, "数字有误")
        assert not seen["withdrawable"]
    ok(district.root.call("POST", f"admin/forms/{form}/enable?schId=0"))
    assert ok(clerk.get("answer/detail", answerId=answer))["withdrawable"]
    assert (task(clerk, form)["answered"], task(clerk, form)["school"]["state"]) == (False, "returned")
    ok(district.root.call("POST", f"admin/forms/{form}/disable?schId=0"))

    assert refusal(clerk.post("answer/withdraw", answerId=answer))[2] == "cannot_send_again"
    assert ok(correct(clerk, answer, "改好了"))["status"] == "pending"
    assert ok(admin.get("answer/detail", answerId=answer))["returned"] is False
    assert refusal(correct(clerk, answer, "再改"))[2] == "disabled"


def test_a_colleague_cannot_change_what_another_signed(district, staff):
    fields, settings = [field("note"), field("sign", "signature")], {"oncePer": "school"}
    form, leader = district.root.publish(*fields, school=0, settings=settings), staff(Role.LEADER)
    answer = leader.answer(form, note="已签", sign=[leader.upload("sign.png", picture())])
    admin = district.admins[0]

    assert refusal(correct(admin, answer, "改"))[2] == "signed"
    assert ok(admin.get("answer/detail", answerId=answer))["whyNotEditable"]
    ok(admin.post("answer/withdraw", answerId=answer))
    assert ok(admin.post("answer/outcome", answerId=answer))["state"] == "withdrawn"


def test_answers_that_people_gave_are_not_opened_to_the_school(district):
    form = district.publish()
    district.answer()

    assert refusal(district.root.change(form, settings={"oncePer": "school"}))[2] == "would_widen"


def test_erasing_its_sender_keeps_the_schools_answer(district, staff):
    form, admin, leader = district.publish(oncePer="school"), district.admins[0], staff(Role.LEADER)
    answer = leader.answer(form, note="全校")

    erase(leader)

    [row] = admin.rows(form)
    assert (row["values"], row["submitterId"], row["subjectId"]) == ({"note": "全校"}, None, None)
    assert refusal(admin.submit(form, {"note": "又"}))[2] == "already_answered"
    ok(correct(admin, answer, "仍可更正"))
