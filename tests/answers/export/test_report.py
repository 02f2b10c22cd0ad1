from django.utils import timezone

from answers.storage import backfill
from identity.models import AuditEntry
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported_csv, sheets
from tests.callers import refusal
from tests.factories import field, options


def test_the_report_is_one_table_of_counts_shares_and_means(admin, person, student):
    form = admin.publish(
        field("pick", "radio", searchable=True, options=options("a", "b", "c")),
        field("score", "number", searchable=True),
        field("secret", "radio", searchable=True, sensitive=True, options=options("x")),
    )
    for values in ({"pick": "a", "score": 1}, {"pick": "a", "score": 2}, {"pick": "b", "secret": "x"}):
        student.answer(form, **values)
    counter = person(Role.LEADER, modules=[Module.STATS])

    rows = sheets(counter, form, "export/stats")["统计"]

    assert [[cell for cell in row if cell is not None] for row in rows[1:]] == [
        ["全部答卷", 3, 100],
        *(
            ["状态", "待处理", 3, 100],
            ["状态", "处理中", 0, 0],
            ["状态", "已完成", 0, 0],
            ["状态", "已驳回", 0, 0],
        ),
        ["提交时间", timezone.localdate(), 3, 100],
        *(["pick", "选项a", 2, 66.7], ["pick", "选项b", 1, 33.3], ["pick", "选项c", 0, 0]),
        *(["score", "已填合计", 2, 66.7, 1, 1.5, 2], ["score", 1, 1, 33.3], ["score", 2, 1, 33.3]),
    ]
    assert AuditEntry.objects.get(action="report.exported").operator_id == counter.id


def test_it_counts_only_the_matches_in_scope(admin, teacher, student):
    form = admin.publish()
    student.answer(form), teacher.answer(form)

    def total(who, **query):
        return exported_csv(who, form, "export/stats", **query)[1][2:4]

    assert [total(admin), total(teacher), total(admin, status="done")] == [
        ["2", "100"],
        ["1", "100"],
        ["0", ""],
    ]


def test_it_is_refused_while_an_index_is_being_built(admin, student, monkeypatch):
    form = admin.publish(field("agreed", "switch"))
    student.answer(form, agreed=True)
    monkeypatch.setattr(backfill, "backfill", lambda ledger, hand_over: ())
    admin.republish(form, field("agreed", "switch", searchable=True))

    assert refusal(admin.post("admin/data/export/stats", formUuid=form)) == (409, 5, "index_not_ready")
