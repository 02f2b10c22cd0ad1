"""The answers of several schools, read as one list."""

import io
import zipfile
from unittest.mock import patch

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from answers.models import Ledger
from answers.selectors.answers import ScopedAnswers
from answers.selectors.bulk import batches
from answers.storage import counts
from forms_app.models import Form
from identity.models import AuditEntry, Membership
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported_csv
from tests.callers import faults, ids, ok, refusal
from tests.factories import SchoolFactory, field
from tests.spreadsheets.readers import by_calamine


def in_schools(*school_ids):
    return {"field": "$school", "op": "in", "values": school_ids}


def buckets(caller, form, key, **more):
    counted = ok(caller.post("admin/data/stats", formUuid=form, field=key, **more))
    return {each["value"]: each["count"] for each in counted["byField"]}


def logged(action):
    return sorted(AuditEntry.objects.filter(action=action).values_list("school_id", "operator"))


def test_pages_run_over_the_schools_of_the_share(district):
    form = district.publish("read")
    first, second = district.answer(size="s"), district.answer(size="m")

    rows = district.leader.rows(form, size=1)

    assert ids(rows) == [*first[:2], *second[:2]]
    assert [(row["schId"], row["schoolName"]) for row in rows[:2]] == [
        (district.schools[0], "示例甲校"),
        (district.schools[1], "示例乙校"),
    ]
    assert ids(district.leader.rows(form, {"field": "size", "op": "eq", "value": "m"})) == second[:2]
    outside = district.leader.post("admin/data/list", formUuid=form, cursor=first[2])
    assert refusal(outside)[2] == "bad_cursor"


def test_the_school_filter_only_narrows(district):
    form, answers = district.publish("read"), district.answer()
    one, _two, three = district.schools

    assert ids(district.leader.rows(form, in_schools(one, three))) == answers[:1]
    assert district.leader.rows(form, in_schools(three)) == []
    assert district.admins[0].rows(form, in_schools(three)) == []
    assert ids(district.admins[0].rows(form, in_schools(one))) == answers[:1]
    bad = district.leader.post("admin/data/list", formUuid=form, filters=[in_schools("1")])
    assert list(faults(bad)) == ["filters[0].values"]


def test_the_super_admin_reads_every_school_from_the_platform(district):
    form, answers = district.publish(), district.answer()

    page = ok(district.root.post("admin/data/list?schId=0", formUuid=form, order="asc"))
    detail = ok(district.root.get("admin/data/detail", schId=0, answerId=answers[2]))

    assert (ids(page["items"]), detail["schoolName"]) == (answers, "示例丙校")


def test_the_schema_names_the_schools_only_when_they_are_read_together(district):
    form = district.publish("count")

    together = ok(district.leader.get("admin/data/schema", formUuid=form))
    alone = ok(district.leader.get("admin/data/schema", formUuid=form, schId=district.schools[0]))

    assert [each["name"] for each in together["schools"]] == ["示例甲校", "示例乙校"]
    assert (alone["schools"], alone["abilities"]) == ([], ["count"])


def test_rights_in_the_bureau_add_nothing_in_the_schools(district):
    form, answers = district.publish("count"), district.answer()
    Membership.objects.filter(person=district.leader.id).update(modules=list(Module), sees_all=True)

    assert refusal(district.leader.post("admin/data/list", formUuid=form))[1] == 3
    assert refusal(district.leader.get("admin/data/detail", answerId=answers[0]))[1] == 3
    assert ok(district.leader.post("admin/data/report", formUuid=form))["total"] == 2


def test_a_share_adds_nothing_in_the_bureau_itself(district, person):
    form = district.publish("handle")
    clerk = person(Role.TEACHER, school=Membership.objects.get(person=district.leader.id).school)
    answer = clerk.answer(form, note="局里的")

    assert district.leader.rows(form) == []
    assert refusal(district.leader.get("admin/data/detail", answerId=answer))[1] == 3
    assert refusal(district.leader.post(f"admin/data/list?schId={clerk.school_id}", formUuid=form))[1] == 3


def test_cached_counts_follow_the_share(district):
    form = district.publish("count")
    district.answer(size="s")
    assert buckets(district.leader, form, "size") == {"s": 2, "m": 0}
    assert buckets(district.leader, form, "size", filters=[in_schools(district.schools[0])])["s"] == 1

    district.share("count", district.schools[2:])

    assert buckets(district.leader, form, "size") == {"s": 1, "m": 0}
    assert buckets(district.leader, form, "$school") == {district.schools[2]: 1}


@patch.object(counts, "STEP_SIZE", 2)
def test_stored_counts_add_up_with_the_answers_after_them_and_with_small_schools(district):
    form = district.publish()
    district.share("handle", district.schools)
    district.answer(size="s")
    for admin in district.admins[:2]:
        admin.answer(form, size="m")
    for ledger in Ledger.objects.all():
        counts.advance(ledger)
    district.admins[0].answer(form, size="m")

    assert counts.tallied(Ledger.objects.all(), ["size"])["size"].total() == 6
    assert buckets(district.leader, form, "size") == {"s": 3, "m": 3}


def test_each_part_is_one_school(district):
    form = Form.objects.get(uuid=district.publish("read"))
    answers = district.answer()

    parts = ScopedAnswers.for_viewer(district.leader.viewer, form).parts

    assert [[item.answer_id.hex for item in part.page().items] for part in parts] == [
        answers[:1],
        answers[1:2],
    ]
    assert parts[0].parts == parts[:1]


@pytest.mark.parametrize("batch_size", [1, 500])
def test_one_export_goes_school_after_school_and_is_logged_in_each(district, batch_size):
    form = district.publish("read")
    district.answer()
    district.answer()

    with patch.object(batches, "BATCH_SIZE", batch_size):
        rows = exported_csv(district.leader, form)[1:]

    assert [row[-2] for row in rows] == ["示例甲校", "示例甲校", "示例乙校", "示例乙校"]
    assert logged("answers.exported") == [(each, district.leader.id) for each in district.schools[:2]]


def test_revealing_takes_handle_and_is_logged_where_it_looked(district):
    form = district.publish("read")
    district.answer(health="哮喘")
    assert "哮喘" not in str(district.leader.rows(form))
    assert refusal(district.leader.post("admin/data/list", formUuid=form, reveal=True))[1] == 3

    district.share("handle")
    [row] = district.leader.rows(form, in_schools(district.schools[1]), reveal=True)

    assert row["values"]["health"] == "哮喘"
    assert logged("sensitive.revealed") == [(district.schools[1], district.leader.id)]


def test_files_come_singly_and_zipped_by_a_link(district):
    form, leader = district.publish("read"), district.leader
    files = [each.upload("方案.txt", b"plan") for each in district.admins]
    for admin, file in zip(district.admins, files, strict=True):
        admin.answer(form, plan=[file])
    unattached = district.admins[0].upload("别的.txt", b"other")

    assert [leader.get(f"file/{each['id']}").status_code for each in (*files, unattached)] == [
        200,
        200,
        404,
        404,
    ]
    asked = {"formUuid": form, "folderBy": ["$school"]}
    url = ok(
        leader.call("POST", "admin/data/export/attachments?link=true", asked, HTTP_USER_AGENT="Android")
    )["url"]
    names = zipfile.ZipFile(io.BytesIO(b"".join(Client().get(url).streaming_content))).namelist()
    assert [name.partition("/")[0] for name in names if "/" in name] == ["示例甲校", "示例乙校"]

    district.share("count")
    assert Client().get(url).status_code in (403, 404)


def test_a_batch_changes_answers_in_the_schools_of_the_share_and_tells_them(district):
    district.publish("handle")
    answers = district.answer()

    outcomes = ok(district.leader.post("admin/data/batch", answerIds=answers, action="status", status="done"))

    assert [each["reason"] for each in outcomes] == [None, None, "answer_not_found"]
    assert ok(district.leader.get("admin/data/log", answerId=answers[0]))[-1]["operatorName"] == "示例局长"
    assert logged("bureau.changed") == [(each, district.leader.id) for each in district.schools[:2]]
    assert "教育局的示例局长" in district.admins[0].client.get("/admin/identity/auditentry/").text


def test_more_schools_take_no_more_queries(district, person):
    form = district.publish(steps=[{"name": "审核", "by": {"people": [district.leader.id]}}])
    district.answer(size="s")

    def queries():
        with CaptureQueriesContext(connection) as made:
            district.leader.rows(form, reveal=True)
            ok(district.leader.post("admin/data/report", formUuid=form))
            ok(district.leader.get("inbox"))
            exported_csv(district.leader, form)
        return len(made)

    queries()
    few = queries()
    more = [person(Role.SCHOOL_ADMIN, school=SchoolFactory()) for _ in range(5)]
    district.share("handle", [*district.schools, *(each.school_id for each in more)])
    for admin in more:
        admin.answer(form, size="m")

    assert queries() == few


def test_a_schools_answer_and_the_rows_of_its_table_start_with_the_school(district):
    rooms = field("rooms", "table", columns=[field("name")])
    district.form = district.root.publish(rooms, school=0, settings={"oncePer": "school"})
    district.share("handle")
    answers = [admin.answer(district.form, rooms=[{"name": "食堂"}]) for admin in district.admins]
    ok(district.leader.post("admin/data/status", answerId=answers[0], status="rejected", remark="请补充"))

    reply = district.leader.post("admin/data/export", formUuid=district.form)

    sheets = list(by_calamine(reply.getvalue()).values())
    assert [[row[0] for row in sheet[1:]] for sheet in sheets] == [["示例甲校", "示例乙校"]] * 2
    assert "已退回" in sheets[0][1]
