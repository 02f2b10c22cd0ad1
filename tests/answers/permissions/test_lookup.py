"""A lookup form: nobody fills it, and a family reads its own row only while it is open."""

from types import SimpleNamespace

import pytest

from answers.models import Look
from identity.models.roles import Module, Role
from tests.answers.lookups import import_rows
from tests.callers import faults, ok, refusal
from tests.factories import field
from tests.notifications.families import from_now, guard, remind, reminded_of, seat
from tests.privacy.traces import erase

LOOKUP = {"lookup": True}
MARK = "九十七分"


@pytest.fixture
def marks(admin, person):
    """Three pupils of whom two have a row. The first has every module right that could show it."""
    pupil = person(Role.STUDENT, name="大宝", modules=[Module.DATA, Module.STATS])
    other, absent, mother = person(Role.STUDENT, name="示例乙"), person(Role.STUDENT), person(Role.PARENT)
    seat("一班", pupil, other, absent)
    guard(mother, pupil, absent)
    fields = field("math", searchable=True), field("paper", "upload")
    form = admin.publish(*fields, audience=["STUDENT"], settings=LOOKUP)
    paper = admin.upload("试卷.txt", MARK.encode())
    row, _ = import_rows(admin, form, (pupil, {"math": MARK, "paper": [paper]}), (other, {"math": "及格"}))
    return SimpleNamespace(**locals())


def seen_by(caller, form):
    return [item["values"]["math"] for item in ok(caller.get("answer/mine", formUuid=form))["items"]]


def progress(admin, form):
    counted = ok(admin.get("admin/data/progress", formUuid=form))
    missing = ok(admin.get("admin/data/missing", formUuid=form))["items"]
    return counted["expected"], counted["answered"], [each["name"] for each in missing]


def test_each_family_reads_its_own_row_and_nobody_fills(admin, marks):
    everyone = marks.pupil, marks.mother, marks.other, marks.absent, admin

    assert [seen_by(each, marks.form) for each in everyone] == [[MARK], [MARK], ["及格"], [], []]
    assert ok(admin.get("answer/mine"))["items"] == []
    assert marks.mother.get(f"file/{marks.paper['id']}").status_code == 200
    for each in everyone:
        draft = each.call("PUT", f"answer/draft?formUuid={marks.form}", {"values": {}})
        assert refusal(each.submit(marks.form, {"math": "满分"}))[1:] == (5, "lookup_only")
        assert refusal(draft)[1:] == (5, "lookup_only")
        assert ok(each.get("resolve", formUuid=marks.form))["filling"]["refusal"]["reason"] == "lookup_only"


def test_nobody_corrects_a_row_as_their_own(admin, marks):
    ok(admin.change(marks.form, settings=LOOKUP | {"allowEdit": True}))

    for each in (marks.pupil, marks.mother, admin):
        assert each.post("answer/edit", answerId=marks.row, values={"math": "满分"}).status_code == 403
        assert each.post("answer/withdraw", answerId=marks.row).status_code == 403
    assert marks.pupil.post("admin/data/edit", answerId=marks.row, values={}).status_code == 403
    ok(admin.post("admin/data/edit", answerId=marks.row, values={"math": "九十八分"}))


@pytest.mark.parametrize("shut", ["opensAt", "closesAt", "disabled"])
def test_no_call_shows_a_row_outside_the_window_but_staff_still_import(admin, marks, shut):
    form, row = {"formUuid": marks.form}, {"answerId": marks.row}
    ok(remind(admin, marks.form))
    if shut == "disabled":
        ok(admin.post(f"admin/forms/{marks.form}/disable"))
    else:
        ok(admin.change(marks.form, settings=LOOKUP | {shut: from_now(days=1 if shut == "opensAt" else -1)}))
    import_rows(admin, marks.form, (marks.absent, {"math": MARK}))

    for each in (marks.pupil, marks.mother):
        replies = [
            *(each.get(path) for path in ("answer/mine", "todo", "reminders", f"file/{marks.paper['id']}")),
            *(each.get(path, **form) for path in ("answer/mine", "resolve", "admin/data/missing")),
            *(each.get(path, **row) for path in ("answer/detail", "admin/data/detail", "admin/data/log")),
            *(each.post(f"admin/data/{path}", **form) for path in ("list", "report")),
            each.post("admin/data/stats", field="math", **form),
            each.post("admin/data/export", format="csv", **form),
            each.post("answer/outcome", **row),
            each.get("answer/prefill", subjectId=marks.pupil.id, **form),
        ]
        said = "".join(reply.getvalue().decode() for reply in replies)
        assert [secret for secret in (MARK, marks.row, '"hasRow":true') if secret in said] == []
        assert reminded_of(each) == []
    assert (len(admin.rows(marks.form)), Look.objects.count()) == (3, 0)


def test_progress_counts_the_rows_that_a_family_was_shown(admin, marks):
    ok(marks.mother.get("answer/mine"))
    ok(marks.mother.get("resolve", formUuid=marks.form))
    ok(admin.get("admin/data/detail", answerId=marks.row))
    assert progress(admin, marks.form)[:2] == (2, 0)
    assert ok(remind(admin, marks.form))["reminded"] == 2
    assert (reminded_of(marks.mother), reminded_of(marks.absent)) == (["大宝"], [])

    seen_by(marks.mother, marks.form)
    seen_by(marks.pupil, marks.form)

    assert progress(admin, marks.form) == (2, 1, ["示例乙"])
    assert reminded_of(marks.mother) == []
    [task] = ok(marks.mother.get("todo"))["items"]
    assert (task["lookup"], task["answered"]) == (True, True)
    assert [(each["hasRow"], each["answered"]) for each in task["subjects"]] == [(True, True), (False, False)]
    assert ok(admin.get("todo"))["items"] == []


def test_a_look_is_erased_with_its_row(marks):
    ok(marks.pupil.get("answer/detail", answerId=marks.row))
    assert Look.objects.count() == 1

    erase(marks.pupil)

    assert Look.objects.count() == 0


def test_the_author_may_keep_it_from_guardians(admin, marks):
    ok(admin.change(marks.form, settings=LOOKUP | {"guardiansSee": False}))
    ok(remind(admin, marks.form))

    assert (reminded_of(marks.mother), seen_by(marks.mother, marks.form)) == ([], [])
    assert (reminded_of(marks.pupil), seen_by(marks.pupil, marks.form)) == (["大宝"], [MARK])


def test_someone_who_sees_every_row_may_let_guardians_in_later(admin, person, marks):
    ok(admin.change(marks.form, settings=LOOKUP | {"guardiansSee": False}))
    designer = person(Role.TEACHER, modules=[Module.FORMS])

    assert refusal(designer.change(marks.form, settings=LOOKUP))[2] == "would_widen"
    ok(admin.change(marks.form, settings=LOOKUP))
    assert seen_by(marks.mother, marks.form) == [MARK]


def test_it_cannot_open_earlier_answers_to_families_or_be_anonymous(admin, student):
    form = admin.publish()
    student.answer(form, note="只给老师看")
    draft = {"code": "a", "name": "a", "audience": ["STUDENT"], "groups": []}

    for closed_at_first in ({}, {"subjectSees": False, "guardiansSee": False}):
        assert refusal(admin.change(form, settings=LOOKUP | closed_at_first))[2] == "would_widen"
    assert "settings.lookup" in faults(
        admin.post("admin/forms", **draft, settings=LOOKUP | {"anonymous": True})
    )


def test_only_someone_who_sees_every_row_may_turn_it_off(admin, person, marks):
    designer = person(Role.TEACHER, modules=[Module.FORMS])

    assert refusal(designer.change(marks.form, settings={}))[2] == "would_widen"
    ok(admin.change(marks.form, settings={}))
