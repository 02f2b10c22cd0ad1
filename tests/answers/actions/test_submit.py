import json
from datetime import UTC, datetime
from unittest import mock

import pytest

from identity.directory import DirectoryDown
from identity.directory.builtin import BuiltIn
from identity.models.roles import Module, Role
from tests.answers.wire import MISSING, act, between, detail
from tests.callers import faults, ids, ok, refusal
from tests.factories import field, groups, options


def test_values_are_stored_and_returned_as_sent(admin, student):
    form = admin.publish(*(field(key) for key in "zyxw"), field("n", "number"), field("m", "number"))
    values = {"z": " 𠮷田🎉 ", "y": None, "x": "", "n": 1.0, "m": 123456789.012345}

    stored = detail(admin, student.answer(form, **values))["values"]

    assert json.dumps(stored) == json.dumps(values)


def test_zero_and_false_are_answers_but_nothing_empty_is(admin, student):
    form = admin.publish(
        field("n", "number", required=True),
        field("s", "switch", required=True),
        field("m", "multiselect", required=True, options=options("a")),
    )

    ok(student.submit(form, {"n": 0, "s": False, "m": ["a"]}))
    assert set(faults(student.submit(form, {"n": None, "m": []}))) == {"values.n", "values.s", "values.m"}


def test_every_problem_is_listed_at_once(admin):
    form = admin.publish(field("n", "number"), field("file", "upload"))
    forged = {"id": MISSING, "key": "k", "fileName": "a.txt"}

    reply = admin.submit(form, {"n": "12", "typo": 1, "file": [forged]}, subjectId=987654)

    assert set(faults(reply)) == {"values.typo", "values.n", "values.file", "subjectId"}
    assert "未知字段" in reply.json()["msg"]
    assert admin.rows(form) == []


@pytest.mark.parametrize(
    ("key", "literal"),
    [("note", r'"\ud83d"'), ("note", r'"a\u0000b"'), ("note", "12"), ("note", "{}")]
    + [("score", each) for each in ('"12"', "true", "1e400", "NaN", "0.10000000000000000001", "9" * 40)],
)
def test_a_value_that_cannot_be_stored_exactly_is_refused_by_name(student, form, key, literal):
    body = f'{{"formUuid": "{form}", "values": {{"{key}": {literal}}}}}'

    assert list(faults(student.call("POST", "answer/submit", body))) == [f"values.{key}"]


def test_numbers_count_per_form_and_school(super_admin, admin, other_admin):
    form = super_admin.publish(school=0, code="trip")

    numbers = [ok(who.submit(form, {}))["answerNo"] for who in (admin, admin, other_admin)]

    assert [(number[:5], number[-6:]) for number in numbers] == [("trip-", f"-0000{n}") for n in (1, 2, 1)]


def test_the_day_is_the_local_one(admin, student, form):
    with mock.patch("django.utils.timezone.now", return_value=datetime(2026, 3, 1, 23, 30, tzinfo=UTC)):
        answer = student.answer(form)

    assert detail(admin, answer)["submitTime"] == "2026-03-02T07:30:00+08:00"
    assert "-20260302-" in detail(admin, answer)["answerNo"]
    assert ids(admin.rows(form, between("$submitTime", "2026-03-02", "2026-03-02"))) == [answer]
    assert admin.rows(form, between("$submitTime", None, "2026-03-01")) == []


@pytest.mark.parametrize(
    ("role", "modules", "status"),
    [
        *((role, [], 200) for role in (Role.TEACHER, Role.LEADER, Role.SCHOOL_ADMIN)),
        *((role, [], 403) for role in (Role.STUDENT, Role.PARENT, Role.BUREAU, Role.WORK_ACCOUNT)),
        (Role.STUDENT, [Module.DATA], 200),
        (Role.STUDENT, [Module.FORMS], 200),
        (Role.STUDENT, [Module.STATS, Module.DICTS], 403),
    ],
)
def test_filling_needs_the_audience_or_the_right_to_manage(admin, person, role, modules, status):
    form, who = admin.publish(audience=["TEACHER"]), person(role, modules=modules)

    assert who.get("resolve", formUuid=form).status_code == who.submit(form, {}).status_code == status
    assert len(ok(who.get("todo"))["items"]) == (status == 200)


def test_only_a_published_form_of_ones_school_can_be_filled(admin, other_admin, student):
    draft = ok(admin.post("admin/forms", code="d", name="d", audience=["STUDENT"], groups=groups(field("a"))))
    disabled, deleted = admin.publish(), admin.publish()
    ok(admin.post(f"admin/forms/{disabled}/disable"))
    ok(admin.call("DELETE", f"admin/forms/{deleted}"))

    for form in (draft["formUuid"], disabled):
        assert (
            refusal(student.submit(form, {}))[:2]
            == refusal(student.get("resolve", formUuid=form))[:2]
            == (409, 5)
        )
    for form in (deleted, other_admin.publish(), MISSING):
        assert (
            refusal(student.submit(form, {}))[:2]
            == refusal(student.get("resolve", formUuid=form))[:2]
            == (404, 2)
        )


def test_an_outdated_version_is_refused(admin, student, form):
    admin.republish(form, field("note"))

    assert refusal(student.submit(form, {"score": 1}, version=1)) == (409, 5, "version_outdated")
    assert ok(student.submit(form, {}, version=2))["version"] == 2


def test_a_code_finds_the_schools_form_before_the_platforms(super_admin, admin, student):
    shared, local = super_admin.publish(school=0, code="same"), admin.publish(code="same")

    answer = ok(student.post("answer/submit", code="same", values={}))["answerId"]

    assert (ids(admin.rows(local)), admin.rows(shared)) == ([answer], [])
    assert [item["formUuid"] for item in ok(student.get("todo"))["items"]] == [local]


def test_the_todo_list_says_whether_i_have_answered(admin, student, form):
    def answered():
        return [item["answered"] for item in ok(student.get("todo"))["items"]]

    assert answered() == [False]
    answer = student.answer(form)
    assert answered() == [True]
    ok(act(admin, "delete", answer))
    assert answered() == [False]


class TestForAnotherPerson:
    def test_the_answer_names_both(self, admin, student, form):
        item = detail(admin, ok(admin.submit(form, {}, subjectId=student.id))["answerId"])

        assert (item["submitterName"], item["subjectName"]) == ("示例管理员", "示例学生")

    def test_it_needs_the_right_to_manage(self, admin, student, form):
        assert refusal(student.submit(form, {}, subjectId=admin.id)) == (403, 3, "subject_forbidden")
        ok(student.submit(form, {}, subjectId=student.id))

    def test_someone_elsewhere_looks_like_someone_unknown(self, admin, other_admin, form):
        elsewhere, unknown = (admin.submit(form, {}, subjectId=who) for who in (other_admin.id, 987654))

        assert list(faults(unknown)) == ["subjectId"]
        assert elsewhere.content == unknown.content

    def test_a_directory_that_is_down_confirms_nobody(self, admin, student, form, monkeypatch):
        ask = BuiltIn.profile

        def profile(self, user_id):
            if user_id == student.id:
                raise DirectoryDown
            return ask(self, user_id)

        monkeypatch.setattr(BuiltIn, "profile", profile)

        assert list(faults(admin.submit(form, {}, subjectId=student.id))) == ["subjectId"]


class TestRequestId:
    def test_a_repeat_gets_the_first_answer_even_after_the_form_has_changed(self, admin, student, form):
        def send(**values):
            return ok(student.submit(form, values, requestId="r", version=1))

        first = send(note="x", score=1)

        assert send(score=1, note="x") == first
        admin.republish(form, field("other"))
        assert send(note="x", score=1) == first
        ok(admin.post(f"admin/forms/{form}/disable"))
        assert send(note="x", score=1) == first
        assert len(admin.rows(form)) == 1

    def test_a_repeat_uses_up_no_number(self, student, form):
        for _ in range(2):
            ok(student.submit(form, {}, requestId="r"))

        assert ok(student.submit(form, {}))["answerNo"].endswith("-00002")

    def test_other_values_or_another_subject_are_refused(self, admin, student, form):
        ok(admin.submit(form, {"note": "x"}, requestId="r"))

        for reply in (
            admin.submit(form, {"note": "y"}, requestId="r"),
            admin.submit(form, {"note": "x"}, requestId="r", subjectId=student.id),
        ):
            assert refusal(reply) == (409, 5, "request_reused")

    def test_it_belongs_to_one_person_and_form_and_compares_exactly(self, admin, student, form):
        other = admin.publish()
        sent = [(student, form, "r"), (admin, form, "r"), (student, other, "r"), (student, form, "R ")]

        assert len({ok(who.submit(to, {}, requestId=name))["answerId"] for who, to, name in sent}) == 4
