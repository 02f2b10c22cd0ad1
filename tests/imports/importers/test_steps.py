"""A sheet that is imported into a form with steps."""

import io

import pytest
from django.core.management import call_command

from identity.models.roles import Role
from tests.callers import ids, ok
from tests.factories import field
from tests.imports.sheets import changes, checked, counts, imported, problems, started, uploaded

SHEET = "学号,天数,状态\n1,2,已完成\n2,5,已驳回\n"


@pytest.fixture
def approver(person):
    return person(Role.TEACHER)


@pytest.fixture
def form(admin, approver):
    imported(admin, "people", "学号,姓名,班级\n1,示例甲,一班\n2,示例乙,一班\n3,示例丙,一班\n")
    steps = [{"name": "审批", "by": {"people": [approver.id]}}]
    return admin.publish(
        field("days", "number", label="天数"), settings={"oncePer": "subject", "steps": steps}
    )


def states(admin, form):
    return [(row["review"]["state"], row["review"]["waitingFor"]) for row in admin.rows(form)]


def approve(approver, row):
    ok(approver.post("answer/decide", answerId=row["answerId"], revision=row["revision"], decision="approve"))


def test_rows_wait_for_their_approver_whatever_their_status_as_the_preview_says(admin, approver, form):
    job = checked(admin, uploaded(admin, "answers", SHEET, form))
    assert (list(changes(job)["newRequests"]), admin.rows(form)) == (["示例甲", "示例乙"], [])

    started(admin, job, seen=job["digest"])

    assert states(admin, form) == [("waiting", [approver.id])] * 2
    assert changes(checked(admin, uploaded(admin, "answers", SHEET, form))) == {}


def test_a_correction_starts_only_the_changed_requests_again_as_the_preview_says(admin, approver, form):
    imported(admin, "answers", SHEET, form)
    for row in admin.rows(form):
        approve(approver, row)

    job = checked(
        admin, uploaded(admin, "update", "学号,天数,状态\n1,3,已完成\n2,5,待处理\n3,1,已完成\n", form)
    )

    [(name, state)] = changes(job)["restarted"].items()
    assert (name.startswith("示例甲"), state, list(changes(job)["newRequests"])) == (
        True,
        "已通过",
        ["示例丙"],
    )
    assert counts(started(admin, job, seen=job["digest"])) == {"added": 1, "updated": 1, "unchanged": 1}
    assert states(admin, form) == [("waiting", [approver.id]), ("approved", []), ("waiting", [approver.id])]


def test_an_approval_made_since_the_preview_is_shown_before_it_is_undone(admin, approver, form):
    imported(admin, "answers", SHEET, form)
    job = checked(admin, uploaded(admin, "update", "学号,天数\n1,3\n", form))
    approve(approver, admin.rows(form)[0])

    again = started(admin, job, seen=job["digest"])

    assert (again["state"], list(changes(again)["restarted"].values())) == ("checked", ["已通过"])
    assert states(admin, form)[0] == ("approved", [])


def test_a_rejected_request_that_cannot_start_again_is_a_problem_before_any_is_written(admin, approver, form):
    imported(admin, "answers", SHEET, form)
    waiting, rejected = ids(admin.rows(form))
    ok(approver.post("answer/decide", answerId=rejected, revision=1, decision="reject"))
    imported(admin, "answers", "学号,天数\n2,4\n", form)

    job = imported(admin, "update", f"答卷ID,天数\n{waiting},1\n{rejected},3\n", form)

    assert (job["state"], list(problems(job))) == ("checked", ["3"])
    assert [row["values"]["days"] for row in admin.rows(form)] == [2, 5, 4]


def test_the_command_gives_the_numbers_before_it_writes(admin, form, tmp_path):
    def run(text, *flags):
        (file := tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        said = io.StringIO()
        call_command(
            "import_answers", file, f"--form={form}", f"--as={admin.id}", *flags, stdout=said, stderr=said
        )
        return said.getvalue()

    assert "状态不会保留） (2)" in run(SHEET, "--dry-run")
    assert admin.rows(form) == []
    said = run(SHEET)
    assert said.index("状态不会保留） (2)") < said.index("写入")
    said = run("学号,天数\n1,3\n", "--update")
    assert said.index("也要重新审批） (1)") < said.index("写入")


@pytest.mark.parametrize("kind", ["answers", "update"])
def test_the_forms_own_export_starts_nothing_again(admin, approver, form, kind):
    imported(admin, "answers", SHEET, form)
    approve(approver, admin.rows(form)[0])
    export = admin.post("admin/data/export", formUuid=form, format="csv").getvalue()

    job = imported(admin, kind, export, form)

    assert (changes(job), counts(job)) == ({}, {"unchanged": 2})
    assert states(admin, form) == [("approved", []), ("waiting", [approver.id])]
