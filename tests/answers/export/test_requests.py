"""The columns of a form with steps, and what someone who may only read gets of a request."""

from datetime import datetime

import pytest

from identity.models.roles import Role
from tests.answers.export.downloads import download, exported, exported_csv
from tests.answers.requests import REASON, decide, requests_at_each_stage
from tests.answers.wire import act, at, detail, eq
from tests.callers import ok
from tests.factories import field
from tests.imports.sheets import imported

COLUMNS = ["审批状态", "当前步骤", "等待谁处理", "开始等待时间", "已等待天数"]


@pytest.fixture
def leave(admin, person):
    return requests_at_each_stage(admin, person)


def every_column(caller, form):
    return [column["key"] for column in ok(caller.get("admin/data/export/columns", formUuid=form))]


def test_each_row_says_where_it_waits_and_for_how_long(admin, leave):
    with at("2026-03-08T21:00"):
        rows = exported(admin, leave.form)
    sent, decided = datetime.fromisoformat("2026-03-02T09:00"), datetime.fromisoformat("2026-03-07T10:30")

    assert [[row[name] for name in ("状态", *COLUMNS)] for row in rows] == [
        ["待处理", None, None, None, None, None],
        ["待处理", "待审批", "初审", "示例班主任", sent, 6.5],
        ["处理中", "待审批", "复审", "示例组长", decided, 1.4],
        ["待处理", "已退回", "初审", None, decided, 1.4],
        ["已完成", "已通过", None, None, None, None],
        ["已驳回", "已驳回", None, None, None, None],
    ]


def test_the_decisions_are_one_line_each_in_the_export_and_have_their_step_in_the_history(admin, leave):
    query = {"filters": [eq("$reviewState", "approved")], "columns": ["$decisions"]}
    text = "2026-03-07 10:30 [初审] 示例班主任 同意: =1+1 注意安全\n2026-03-07 10:30 [复审] 示例组长 同意"
    lines = ok(admin.get("admin/data/log", answerId=leave.approved))

    assert exported(admin, leave.form, **query) == [{"审批记录": text}]
    assert exported_csv(admin, leave.form, **query) == [["审批记录"], [text]]
    assert [(line["decision"], line["stepName"]) for line in lines] == [
        (None, None),
        ("approve", "初审"),
        ("approve", "复审"),
    ]


def test_a_question_keeps_its_heading_when_its_form_gets_steps(admin):
    form = admin.publish(field("state", label="审批状态"))
    before = exported_csv(admin, form)[0]
    assert "$step" not in every_column(admin, form)
    ok(admin.change(form, settings={"steps": [{"name": "初审", "by": {"people": []}}]}))

    assert before[6:-3] == ["审批状态"]
    assert exported_csv(admin, form)[0][6:-3] == ["审批状态 ($reviewState)", *COLUMNS[1:], "审批状态"]


def test_an_export_comes_back_without_starting_any_steps_again(admin, leave):
    query = {"formUuid": leave.form, "columns": every_column(admin, leave.form), "reveal": True}
    sheet, before = download(admin, format="csv", **query).decode(), admin.rows(leave.form)

    imported(admin, "answers", sheet, leave.form)
    imported(admin, "update", sheet, leave.form)
    assert admin.rows(leave.form) == before

    imported(admin, "update", sheet.replace(REASON, "另一事由"), leave.form)
    assert detail(admin, leave.approved)["review"]["state"] == "waiting"


def test_a_gate_keeper_reads_the_reason_nowhere(admin, person, leave):
    keeper, proof = person(Role.WORK_ACCOUNT), admin.upload(f"{REASON}.txt", b"proof")
    ok(admin.share(leave.form, (keeper, "read")))
    ok(act(admin, "edit", leave.approved, values={"reason": f"又是{REASON}", "proof": [proof]}))
    decide(leave.first, leave.approved)
    one, everything = {"answerId": leave.approved}, {"columns": every_column(keeper, leave.form)}

    seen = [
        keeper.rows(leave.form),
        *(ok(keeper.get(f"admin/data/{path}", **one)) for path in ("detail", "log")),
        exported(keeper, leave.form, **everything),
    ]
    refused = [
        *(keeper.get(f"admin/data/{path}", reveal=True, **one) for path in ("detail", "log")),
        *(keeper.post(f"admin/data/{path}", formUuid=leave.form, reveal=True) for path in ("list", "export")),
        keeper.get("answer/detail", **one),
        keeper.get(f"file/{proof['id']}"),
    ]

    assert "示例学生" in str(seen)
    assert REASON not in str(seen)
    assert [reply.status_code for reply in refused] == [403] * 6
    assert keeper.post("admin/data/export/attachments", formUuid=leave.form).json()["reason"] == "no_files"


def test_the_reports_export_counts_requests_by_approval_state_alone(admin, student):
    form = admin.publish(settings={"steps": [{"name": "审批", "by": {"people": [admin.id]}}]})
    student.answer(form)

    rows = [row[:3] for row in exported_csv(admin, form, "export/stats")]

    assert [row for row in rows if "状态" in row[0]] == [["审批状态", "待审批", "1"]]
