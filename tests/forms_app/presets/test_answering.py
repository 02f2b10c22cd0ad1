"""The templates with formulas or steps, made by a class teacher and answered by her class."""

import io
import json
from types import SimpleNamespace

import pytest
from django.utils import timezone
from PIL import Image

from identity.models import GradeHead, SchoolClass
from identity.models.roles import Module, Role
from tests.answers.lookups import import_rows
from tests.callers import faults, ok, refusal
from tests.notifications.families import guard, seat

pytestmark = pytest.mark.django_db

LEAVE = {"kind": "sick", "reason": "发烧", "leavesCampus": False, "phone": "13800000000"}


@pytest.fixture
def our(person):
    teacher, colleague = person(Role.TEACHER, modules=[Module.CLASS_FORMS]), person(Role.TEACHER)
    pupil, classmate = person(Role.STUDENT, name="林桃子"), person(Role.STUDENT)
    mother, other_mother = person(Role.PARENT), person(Role.PARENT)
    school_class = seat("一班", pupil, classmate, teacher=teacher)
    guard(mother, pupil)
    guard(other_mother, classmate)

    def publish(code):
        [template] = [
            each for each in ok(teacher.get("admin/forms/templates"))["items"] if each["code"] == code
        ]
        return teacher.publish(**template, classes=[school_class.pk.hex])

    def send(form, **values):
        return mother.submit(form, values, subjectId=pupil.id)

    return SimpleNamespace(**locals())


def read_by(caller, form):
    return [item["values"] for item in ok(caller.get("answer/mine", formUuid=form))["items"]]


def test_a_leave_counts_its_days_and_cannot_end_before_it_starts(our):
    form = our.publish("leave-request")

    assert list(faults(our.send(form, **LEAVE, start="2027-03-02T14:00", end="2027-03-02T08:00"))) == [
        "values.end"
    ]
    for end in ("2027-03-02T17:00", "2027-03-04T08:00"):
        ok(our.send(form, **LEAVE, start="2027-03-02T14:00", end=end))
    assert [row["values"]["days"] for row in our.teacher.rows(form)] == [1, 3]


def decide(approver, answer, **more):
    revision = ok(approver.get("answer/detail", answerId=answer))["revision"]
    reply = approver.post("answer/decide", answerId=answer, revision=revision, decision="approve", **more)
    return ok(reply)["review"]


def test_a_leave_of_more_than_three_days_goes_on_to_the_grade_head_whatever_days_are_sent(our, school):
    SchoolClass.objects.update(grade="初一")
    GradeHead.objects.create(school=school, grade="初一", person=our.colleague.person)
    form = our.publish("leave-request")
    short, long = (
        ok(our.send(form, **LEAVE, start="2027-03-02T14:00", end=f"2027-03-0{last}T08:00", days=1))[
            "answerId"
        ]
        for last in (4, 5)
    )

    assert decide(our.teacher, short)["state"] == "approved"
    assert decide(our.teacher, long)["waitingFor"] == [our.colleague.id]
    assert decide(our.colleague, long)["state"] == "approved"


def test_a_gate_keeper_finds_who_is_away_but_cannot_tell_why(our):
    form, dates = our.publish("leave-request"), {"start": "2027-03-02T08:00", "end": "2027-03-03T17:00"}
    ok(our.teacher.share(form, (our.teacher, "manage"), (our.colleague, "read")))
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    for kind in ("sick", "personal"):
        paper = our.mother.upload("证明.png", picture.getvalue())
        ok(our.send(form, **LEAVE | dates | {"kind": kind, "certificate": [paper]}))

    begun = {"field": "start", "op": "range", "to": "2027-03-03T23:59"}
    unfinished = {"field": "end", "op": "range", "from": "2027-03-03T00:00"}
    sick, personal = our.colleague.rows(form, begun, unfinished)

    assert sick["values"] == personal["values"]
    assert (sick["values"]["end"], sorted(sick["masked"])) == (
        dates["end"],
        ["certificate", "kind", "phone", "reason"],
    )
    by_kind = [{"field": "kind", "op": "eq", "value": "sick"}]
    assert refusal(our.colleague.post("admin/data/list", formUuid=form, filters=by_kind))[0] == 403


def test_a_repair_goes_from_the_forms_manager_to_a_worker_who_sees_all_of_it(our, admin, person):
    worker = person(Role.WORK_ACCOUNT)
    templates = {each["code"]: each for each in ok(admin.get("admin/forms/templates"))["items"]}
    form = admin.publish(**templates["repair-request"], manage=True)
    fault = {"place": ["canteen"], "room": "一楼", "category": "water", "urgency": "soon", "detail": "漏水"}
    answer = our.pupil.answer(form, **fault, phone="13800000000")

    assert decide(admin, answer, assigneeId=worker.id)["waitingFor"] == [worker.id]
    assert ok(worker.get("answer/detail", answerId=answer))["values"] == fault | {"phone": "13800000000"}
    done = decide(worker, answer)
    assert (done["state"], done["stateLabel"]) == ("approved", "已完成")


def test_the_quiz_is_scored_out_of_100_and_taken_once(our):
    form = our.publish("quiz")
    right = {"smoke": "b", "water": "c", "cycling": "a", "online": ["d", "a", "b"], "fireNumber": "１１９"}
    receipts = [ok(our.pupil.submit(form, right)), ok(our.classmate.submit(form, right | {"online": ["a"]}))]

    assert [each["results"][0]["value"] for each in receipts] == [100, 80]
    assert refusal(our.classmate.submit(form, right))[2] == "already_answered"
    assert "119" not in json.dumps(ok(our.classmate.get("resolve", formUuid=form))["groups"])


def test_the_physical_check_gives_the_bmi_and_masks_it_for_a_reader(our):
    form, today = our.publish("physical-check"), timezone.localdate().isoformat()
    ok(our.teacher.share(form, (our.teacher, "manage"), (our.colleague, "read")))

    assert list(faults(our.send(form, measuredOn="2999-01-01", height=160, weight=50))) == [
        "values.measuredOn"
    ]
    ok(our.send(form, measuredOn=today, height=160, weight=50, leftEye=4.8))
    assert read_by(our.mother, form)[0]["bmi"] == 19.5
    [row] = our.colleague.rows(form)
    assert row["values"] == {"measuredOn": today} | dict.fromkeys(
        ["height", "weight", "bmi", "leftEye"], "****"
    )


def test_a_uniform_order_has_a_total_unless_nothing_is_ordered(our):
    form, order = our.publish("uniform-order"), {"orders": True, "cut": "girls", "size": "150"}

    assert list(faults(our.send(form, **order, summer=0))) == ["values.total"]
    ok(our.send(form, **order, summer=2, autumn=1, winter=1, total=1))
    ok(our.other_mother.submit(form, {"orders": False}, subjectId=our.classmate.id))
    assert [row["values"].get("total") for row in our.teacher.rows(form)] == [510, None]


def test_a_parent_checks_the_details_but_cannot_change_name_or_class(our):
    form, known = our.publish("check-details"), {"name": "林桃子", "class": "一班"}
    details = {
        "birthday": "2014-05-01",
        "address": "示例路1号",
        "contactName": "林果树",
        "phone": "13800000000",
    }

    assert ok(our.mother.get("answer/prefill", formUuid=form, subjectId=our.pupil.id))["values"] == known
    ok(our.send(form, **details, name="别人"))
    assert (read_by(our.mother, form), read_by(our.pupil, form)) == ([known | details], [])


def test_each_family_reads_its_own_marks_and_an_absent_pupil_has_no_total(our):
    form, marks = our.publish("marks"), {"chinese": 88.5, "math": 92}
    import_rows(our.teacher, form, (our.pupil, marks), (our.classmate, {"comment": "缺考"}))

    assert read_by(our.mother, form) == read_by(our.pupil, form) == [marks | {"total": 180.5}]
    assert read_by(our.other_mother, form) == [{"comment": "缺考"}]
    assert refusal(our.send(form, math=150))[2] == "lookup_only"
