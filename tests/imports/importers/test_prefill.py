"""Rows that a form starts with: who imports them, who gets them, and what becomes of them."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from answers.models import PrefillRow
from identity.models import AuditEntry
from identity.models.roles import Module, Role
from privacy.actions.retention import erase_expired
from tests.answers.export.downloads import exported_csv
from tests.callers import ok, refusal
from tests.factories import field, groups, options
from tests.imports.sheets import (
    changes,
    checked,
    counts,
    hiding,
    imported,
    matching,
    opened,
    problems,
    upload,
    uploaded,
)
from tests.notifications.families import guard, seat

FIELDS = [
    field("address", label="住址", required=True),
    field("phone", "phone", label="电话", sensitive=True),
    field("bus", "radio", label="校车", options=options("a", "b"), readOnly=True),
    field("note", label="备注"),
]
SETTINGS = {"guardiansFill": True, "staffFill": True, "teachersSeeClass": True, "allowEdit": True}
SHEET = "姓名,住址,电话,校车\n示例甲,示例路1号,13800000001,选项a\n示例乙,,13800000002,\n"
ROW = {"address": "示例路1号", "phone": "13800000001", "bus": "a"}


@pytest.fixture
def we(person, teacher):
    pupil, other = (person(Role.STUDENT, name=name) for name in ("示例甲", "示例乙"))
    guard(mother := person(Role.PARENT), pupil)
    seat("一班", pupil, teacher=teacher)
    return SimpleNamespace(pupil=pupil, other=other, mother=mother)


@pytest.fixture
def form(admin, we):
    form = admin.publish(*FIELDS, audience=["PARENT"], settings=SETTINGS)
    assert counts(imported(admin, "prefill", SHEET, form)) == {"added": 2}
    return form


def start(caller, form, subject):
    return caller.get("answer/prefill", formUuid=form, subjectId=subject.id)


def stored(caller, form):
    return ok(caller.get("admin/data/prefill", formUuid=form))


def test_a_row_goes_to_its_family_and_is_no_answer(admin, we, form):
    assert ok(we.mother.get("resolve", formUuid=form))["filling"]["prefilled"]
    assert ok(start(we.mother, form, we.pupil)) == {"values": ROW, "facts": {}, "fixed": ["bus"]}
    assert admin.rows(form) == []
    assert not AuditEntry.objects.filter(action="sensitive.revealed").exists()

    ok(we.mother.submit(form, ROW | {"bus": "b"}, subjectId=we.pupil.id))

    assert admin.rows(form, reveal=True)[0]["values"] == ROW


def test_nobody_else_gets_it_or_answers_for_its_subject(admin, person, teacher, we, form):
    designer, reader = person(Role.TEACHER, modules=[Module.FORMS]), person(Role.TEACHER)
    ok(admin.share(form, (reader, "read")))
    pairs = [(we.pupil, we.pupil), (we.mother, we.other), (teacher, we.other), (designer, we.pupil)]

    for caller, subject in [*pairs, (reader, we.pupil)]:
        assert start(caller, form, subject).json()["code"] == 3
        assert caller.submit(form, ROW, subjectId=subject.id).json()["code"] == 3
    assert list(problems(imported(teacher, "answers", "姓名,住址\n示例乙,某处\n", form))) == ["A2"]
    ok(designer.submit(form, ROW, subjectId=person(Role.STUDENT).id))


def test_a_pupil_gets_it_where_pupils_answer(admin, we):
    imported(admin, "prefill", SHEET, form := admin.publish(*FIELDS, audience=["STUDENT"]))

    assert ok(we.pupil.get("answer/prefill", formUuid=form))["values"] == ROW
    assert start(we.mother, form, we.pupil).json()["code"] == 3


def test_staff_who_may_reveal_get_it_even_if_they_may_not_fill_and_that_is_logged(admin, teacher, we, form):
    ok(admin.change(form, settings=SETTINGS | {"staffFill": False}))

    assert ok(start(teacher, form, we.pupil))["values"] == ROW
    assert AuditEntry.objects.get(action="sensitive.revealed", operator=teacher.id).detail["fields"] == [
        "phone"
    ]


def test_a_submit_that_takes_a_sensitive_value_from_the_row_is_logged(admin, we):
    form = admin.publish(FIELDS[1] | {"readOnly": True}, audience=["STUDENT"])
    imported(admin, "prefill", SHEET, form)

    ok(admin.submit(form, {}, subjectId=we.pupil.id))

    assert AuditEntry.objects.get(action="sensitive.revealed").detail["fields"] == ["phone"]


def test_a_teacher_imports_counts_and_removes_only_her_pupils_rows(admin, teacher, form):
    job = imported(teacher, "prefill", "姓名,住址\n示例甲,新址\n示例乙,新址\n", form, skipBadRows=True)

    assert (counts(job), list(changes(job)["changed"])) == ({"updated": 1, "skipped": 1}, ["示例甲"])
    assert [stored(each, form)["count"] for each in (teacher, admin)] == [1, 2]
    assert ok(teacher.post("admin/data/prefill/remove", formUuid=form)) == {"removed": 1}
    assert stored(admin, form)["count"] == 1


def test_importing_again_replaces_and_the_preview_masks(admin, we, form):
    assert counts(imported(admin, "prefill", SHEET, form)) == {"unchanged": 2}
    ok(we.mother.submit(form, ROW, subjectId=we.pupil.id))

    job = imported(admin, "prefill", "姓名,住址,电话\n示例甲,示例路1号,13900000009\n", form)

    assert changes(job) == {
        "changed": {"示例甲": "电话: 138****0001 → 139****0009\n校车: 选项a → （空）"},
        "answered": {"示例甲": ""},
    }
    assert ok(start(we.mother, form, we.pupil))["values"] == {"address": "示例路1号", "phone": "13900000009"}
    assert stored(admin, form)["count"] == 2


def test_bad_rows_are_named(admin, we, form):
    sheet = "姓名,电话\n示例甲,123\n示例乙,138****0002\n,13800000003\n示例管理员,\n无此人,\n"
    assert list(problems(imported(admin, "prefill", sheet, form))) == ["B2", "B3", "4", "A5", "A6"]
    assert list(problems(imported(admin, "prefill", "姓名,住址\n示例甲,一\n示例甲,二\n", form))) == [
        "A2",
        "A3",
    ]
    assert uploaded(admin, "prefill", "住址\n某处\n", form)["preview"]["problems"]


@pytest.mark.parametrize("settings", [{"anonymous": True}, {"lookup": True}])
def test_an_anonymous_or_lookup_form_takes_no_rows(admin, settings):
    form = admin.publish(audience=["STUDENT"], settings=settings)

    assert upload(admin, "prefill", SHEET, form).json()["code"] == 5


def test_a_form_that_becomes_a_lookup_leaves_its_rows_unused(admin, we):
    imported(admin, "prefill", SHEET, form := admin.publish(*FIELDS, audience=["STUDENT"]))
    ok(admin.change(form, settings={"lookup": True}))

    imported(admin, "answers", "姓名,住址\n示例甲,某处\n", form)

    assert admin.rows(form)[0]["values"] == {"address": "某处"}


def test_a_new_version_keeps_the_values_that_still_fit(admin, we, form):
    admin.republish(form, FIELDS[0], FIELDS[2] | {"options": options("b")})

    assert ok(start(we.mother, form, we.pupil))["values"] == {"address": "示例路1号"}
    assert stored(admin, form)["outdated"] == 2
    ok(we.mother.submit(form, {"address": "某处"}, subjectId=we.pupil.id))


def test_a_designer_cannot_open_the_rows_to_more_people(person, form):
    designer = person(Role.TEACHER, modules=[Module.FORMS])
    ok(designer.change(form, groups=groups(*FIELDS), audience=["PARENT", "STUDENT"]))

    assert "would_widen" in refusal(designer.post(f"admin/forms/{form}/publish"))


def test_staff_see_what_the_family_changed_and_nobody_else_does(admin, app, we, form):
    ok(admin.grant(form, app))
    sent = ok(we.mother.submit(form, ROW | {"phone": "13900000009", "note": "无"}, subjectId=we.pupil.id))
    ok(admin.submit(form, {"address": "补填", "phone": "13800000002"}, subjectId=we.other.id))
    this = {"answerId": sent["answerId"]}

    assert [row["prefilled"] for row in admin.rows(form)] == [{"phone": "138****0001"}, {"address": None}]
    assert ok(admin.get("admin/data/detail", **this, reveal=True))["prefilled"] == {"phone": "13800000001"}
    assert [row[-1] for row in exported_csv(admin, form)] == ["与预填不同的题目", "电话", "住址"]
    for reply in (
        we.mother.get("answer/detail", **this),
        app.get("answers", schId=admin.school_id, form_uuid=form),
    ):
        assert "13800000001" not in str(ok(reply))


def test_a_question_that_was_not_shown_is_no_change(admin, we):
    fields = (
        field("boards", "switch", label="住校"),
        field("room", label="宿舍", showIf={"formula": "{boards}"}),
    )
    form = admin.publish(*fields, audience=["STUDENT"])
    imported(admin, "prefill", "姓名,住校,宿舍\n示例甲,否,无\n示例乙,是,101\n", form)
    we.pupil.answer(form, boards=False)
    we.other.answer(form, boards=True)

    assert [row["prefilled"] for row in admin.rows(form)] == [{}, {"room": "101"}]


def test_a_submit_looks_for_a_row_only_while_the_form_has_some(admin, we, form):
    def looks():
        with CaptureQueriesContext(connection) as queries:
            ok(we.mother.submit(form, ROW, subjectId=we.pupil.id))
        return sum("answers_prefillrow" in query["sql"] for query in queries)

    assert looks() == 1
    ok(admin.post("admin/data/prefill/remove", formUuid=form))
    assert looks() == 0


def test_rows_go_with_the_retention_period_and_with_their_form(admin, we, form, monkeypatch):
    imported(admin, "prefill", SHEET, deleted := admin.publish(*FIELDS, audience=["STUDENT"]))
    ok(admin.call("DELETE", f"admin/forms/{deleted}"))
    ok(admin.change(form, settings=SETTINGS | {"retentionDays": 1}))
    erase_expired()
    assert PrefillRow.objects.count() == 4
    later = timezone.now() + timedelta(31)
    monkeypatch.setattr(timezone, "now", lambda: later)

    erase_expired()

    assert not PrefillRow.objects.exists()


def test_the_command_imports_rows(admin, we, form, tmp_path):
    (file := tmp_path / "rows.csv").write_text("姓名,住址\n示例甲,新址\n")

    call_command("import_answers", file, f"--form={form}", f"--as={admin.id}", "--prefill")

    assert ok(start(we.mother, form, we.pupil))["values"] == {"address": "新址"}


WORKED_OUT = [
    field("name", label="姓名", prefill="{$name}", readOnly=True, required=True),
    field("math", "number", label="数学"),
    {"key": "double", "type": "computed", "label": "两倍", "formula": "{math} * 2"},
    {"key": "secret", "type": "computed", "label": "内部", "formula": "{math} + 700", "staffOnly": True},
]


@pytest.mark.parametrize("kind", ["answers", "update", "prefill"])
def test_a_column_that_the_form_works_out_never_wins(admin, we, kind):
    form = admin.publish(*WORKED_OUT, audience=["STUDENT"], settings={"oncePer": "subject"})
    if kind == "update":
        we.pupil.answer(form, math=1)
    job = uploaded(admin, kind, "姓名,数学,两倍\n示例甲,4,不是数\n", form)
    assert matching(job) == ["$subject", "math", "double"]
    assert list(changes(checked(admin, job))["leftOut"]) == ["两倍"]

    ok(admin.post(f"admin/imports/{job['id']}/start"))

    if kind == "prefill":
        assert ok(start(we.pupil, form, we.pupil))["values"] == {"name": "示例甲", "math": 4}
    else:
        assert admin.rows(form)[0]["values"] == {"name": "示例甲", "math": 4, "double": 8, "secret": 704}
    template = opened(admin.get("admin/imports/template", kind=kind, target=form))
    assert next(template.worksheets[0].values)[-1] == "数学"


def test_a_preview_keeps_back_what_is_for_staff_only(admin, teacher):
    form = admin.publish(*WORKED_OUT, audience=["TEACHER"])
    sheet = f"答卷ID,数学\n{teacher.answer(form, math=1)},2\n,3\n"

    previews = [changes(checked(each, uploaded(each, "update", sheet, form))) for each in (admin, teacher)]

    assert [["内部" in str(each[key]) for key in ("changed", "added")] for each in previews] == [
        [True, True],
        [False, False],
    ]


def test_rows_open_no_facts_about_people_beyond_the_roster(admin, teacher, we):
    settings = {"roster": {"people": [we.pupil.id]}}
    form = admin.publish(FIELDS[0], field("who", prefill="{$name}"), audience=["STUDENT"], settings=settings)
    ok(admin.share(form, (teacher, "handle")))
    imported(teacher, "prefill", "姓名,住址\n示例甲,示例路1号\n", form)

    assert ok(start(teacher, form, we.pupil))["values"] == {"address": "示例路1号", "who": "示例甲"}
    assert refusal(start(teacher, form, we.other))[2] == "not_on_roster"


def test_a_name_that_goes_to_a_question_must_not_be_another_pupils(admin, we):
    form = admin.publish(field("name", label="姓名"), *FIELDS, audience=["PARENT"], settings=SETTINGS)
    sheet = f"用户ID,姓名,住址\n{we.other.id},示例甲,示例路1号\n{we.pupil.id},示例甲甲,示例路2号"

    assert problems(imported(admin, "prefill", sheet, form)).keys() == {"B2"}


def test_the_preview_names_a_hidden_column_that_is_read(admin, form):
    sheet = hiding("C", [["姓名", "住址", "备注"], ["示例甲", "示例路1号", "不想让家长看到"]])

    assert changes(checked(admin, uploaded(admin, "prefill", sheet, form)))["hiddenColumns"] == {"C": "备注"}
