import pytest

from answers.permissions.scopes import DataScope, Scope
from formcenter.errors import Forbidden
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported_csv, records
from tests.answers.wire import MISSING, act, between, detail, eq, stats
from tests.callers import ids, ok, refusal
from tests.factories import MembershipFactory, field, options

EVERYTHING = {"sent", "sent for another", "about me", "another's"}
SENT, ABOUT = {"sent", "sent for another"}, {"sent", "about me"}


def exported(caller, form, **query):
    return [row["答卷ID"] for row in records(exported_csv(caller, form, **query))]


@pytest.mark.parametrize(
    ("roles", "more", "audience", "scopes", "visible"),
    [
        ([Role.SCHOOL_ADMIN], {}, "STUDENT", ["ALL"], EVERYTHING),
        ([Role.LEADER], {}, "STUDENT", ["ALL"], EVERYTHING),
        ([], {"super_admin": True}, "STUDENT", ["ALL"], EVERYTHING),
        ([Role.TEACHER], {"sees_all": True}, "STUDENT", ["ALL"], EVERYTHING),
        ([Role.STUDENT, Role.LEADER], {}, "STUDENT", ["ALL"], EVERYTHING),
        ([Role.STUDENT], {}, "STUDENT", ["ABOUT_ME"], ABOUT),
        ([Role.STUDENT], {}, "TEACHER", ["SELF_SUBMITTED"], SENT),
        ([Role.STUDENT, Role.TEACHER], {}, "STUDENT", ["SELF_SUBMITTED", "ABOUT_ME"], SENT | ABOUT),
        *(([role], {}, "STUDENT", ["SELF_SUBMITTED"], SENT) for role in (1, 4, 5, 6, 99)),
        ([], {}, "STUDENT", ["SELF_SUBMITTED"], SENT),
    ],
)
def test_list_statistics_export_and_actions_agree(
    admin, student, person, roles, more, audience, scopes, visible
):
    form = admin.publish(field("pick", "radio", searchable=True, options=options("a")), audience=[audience])
    who = person(*roles, modules=[Module.DATA], **more)
    senders = {
        "sent": (who, who),
        "sent for another": (who, student),
        "about me": (admin, who),
        "another's": (admin, student),
    }
    answers = {
        name: ok(sender.submit(form, {"pick": "a"}, subjectId=subject.id))["answerId"]
        for name, (sender, subject) in senders.items()
    }
    ok(act(who, "delete", who.answer(form, pick="a")))
    expected = [answer for name, answer in answers.items() if name in visible]

    assert ok(who.post("admin/data/list", formUuid=form))["scopes"] == scopes
    for filters in ([], [eq("pick", "a")]):
        counted = stats(who, form, filters=filters, field="pick")
        assert ids(who.rows(form, *filters, size=1)) == exported(who, form, filters=filters) == expected
        assert counted["total"] == counted["byField"][0]["count"] == len(expected)
    for answer in answers.values():
        replies = [
            who.get("admin/data/detail", answerId=answer),
            who.get("admin/data/log", answerId=answer),
            act(who, "edit", answer, values={}),
            act(who, "status", answer, status="done"),
            act(who, "delete", answer),
            act(who, "restore", answer),
        ]
        assert {reply.status_code for reply in replies} == {200 if answer in expected else 403}


def test_a_role_counts_only_in_its_own_school(teacher, student, other_school, form):
    MembershipFactory(person=teacher.person, school=other_school, roles=[Role.SCHOOL_ADMIN], sees_all=True)
    student.answer(form)

    assert teacher.rows(form) == []


def test_each_school_sees_only_its_own_answers_to_a_platform_form(super_admin, admin, other_admin):
    form = super_admin.publish(school=0)
    ours, theirs = admin.answer(form), other_admin.answer(form)

    assert ids(admin.rows(form)) == ids(super_admin.rows(form)) == [ours]
    asked = super_admin.post(f"admin/data/list?schId={other_admin.school_id}", formUuid=form)
    assert ids(ok(asked)["items"]) == [theirs]
    assert refusal(admin.post(f"admin/data/list?schId={other_admin.school_id}", formUuid=form))[1] == 3
    assert refusal(admin.post("admin/data/list", formUuid=form, cursor=theirs))[2] == "bad_cursor"


def test_deleted_unknown_and_another_schools_look_the_same(admin, other_admin, form):
    deleted, foreign = admin.answer(form), other_admin.answer(other_admin.publish())
    ok(act(admin, "delete", deleted))

    replies = [admin.get("admin/data/detail", answerId=each) for each in (deleted, foreign, MISSING)]

    assert len({reply.content for reply in replies}) == 1
    assert (replies[0].status_code, replies[0].json()["msg"]) == (404, "答卷不存在或已删除")


def test_a_disabled_forms_answers_stay_readable_and_a_deleted_forms_come_back_with_it(admin, form):
    answer = admin.answer(form, note="x")
    ok(admin.post(f"admin/forms/{form}/disable"))
    assert ids(admin.rows(form)) == [answer]

    ok(admin.call("DELETE", f"admin/forms/{form}"))
    assert admin.get("admin/data/detail", answerId=answer).status_code == 404
    ok(admin.post(f"admin/forms/{form}/restore"))
    assert detail(admin, answer)["values"] == {"note": "x"}


def test_an_empty_scope_is_forbidden_rather_than_everything():
    assert DataScope({Scope.ALL: ()}).is_whole
    with pytest.raises(Forbidden):
        DataScope({})


def test_my_own_answers_are_those_i_sent_and_those_about_me(admin, student, person, form):
    other_form = admin.publish()
    sent, elsewhere = student.answer(form), student.answer(other_form)
    about = ok(admin.submit(form, {}, subjectId=student.id))["answerId"]
    anothers = person(Role.STUDENT).answer(form)
    ok(act(admin, "delete", student.answer(form)))

    assert ids(ok(student.get("answer/mine", formUuid=form))["items"]) == [about, sent]
    first = ok(student.get("answer/mine", size=2))
    rest = ok(student.get("answer/mine", cursor=first["nextCursor"]))
    assert (ids(first["items"]), ids(rest["items"]), rest["nextCursor"]) == ([about, elsewhere], [sent], None)
    assert ok(student.get("answer/detail", answerId=about))["groups"]
    assert refusal(student.get("answer/detail", answerId=anothers))[1] == 3
    assert refusal(student.get("answer/mine", cursor=anothers))[2] == "bad_cursor"


@pytest.mark.parametrize("reader", ["stats", "report", "export/stats"])
def test_one_who_only_counts_cannot_single_out_a_person_or_an_answer(admin, person, student, form, reader):
    counter = person(Role.LEADER, modules=[Module.STATS])
    number = ok(student.submit(form, {"pick": "a"}))["answerNo"]

    def status(caller, *filters):
        return caller.post(f"admin/data/{reader}", formUuid=form, filters=filters).status_code

    for one in (eq("$subjectId", student.id), eq("$submitterId", student.id), eq("$answerNo", number)):
        assert (status(counter, one), status(admin, one)) == (403, 200)
    assert status(counter, eq("pick", "a"), between("$submitTime", "2020-01-01", None)) == 200
