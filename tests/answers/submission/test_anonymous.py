from datetime import date
from functools import partial

import pytest

from answers.models import Answer, AnswerEvent, HeldAnswer, Participation
from answers.storage.ledger import clear_anonymous_request_keys
from answers.tasks import release_held_answers
from forms_app.models import Form
from identity.models import AuditEntry, Person, SchoolClass
from identity.models.roles import Role
from tests.answers.wire import act, at, detail, eq, reason, stats
from tests.callers import Caller, at_once, faults, ids, ok, refusal
from tests.factories import field, groups
from tests.notifications.families import seat


@pytest.fixture
def form(admin):
    return admin.publish(settings={"anonymous": True})


@pytest.fixture
def pupils(person):
    return [person(Role.STUDENT) for _ in range(12)]


def released(admin, form):
    """The ids of its answers once it has closed."""
    ok(admin.post(f"admin/forms/{form}/disable"))
    return ids(admin.rows(form))


def progress(caller, form):
    return ok(caller.get("admin/data/progress", formUuid=form))


def test_an_answer_and_its_history_hold_no_person_and_only_the_day(admin, student, form):
    with at("2020-03-02T14:35:10"):
        student.answer(form, note="x")
        assert ok(student.get("todo"))["items"][0]["answered"]
        [answer] = released(admin, form)
        ok(act(admin, "status", answer, status="done"))

    shown, history = detail(admin, answer), ok(admin.get("admin/data/log", answerId=answer))

    assert {shown[key] for key in ("submitterId", "submitterName", "subjectId", "subjectName")} == {None}
    assert {shown["submitTime"], *(line["time"] for line in history)} == {"2020-03-02T00:00:00+08:00"}
    assert set(AnswerEvent.objects.values_list("operator", flat=True)) == {None}
    assert admin.rows(form, eq("$submitterId", student.id)) == ok(student.get("answer/mine"))["items"] == []


def test_no_reader_count_or_feed_moves_until_five_are_there(admin, pupils, app):
    form = admin.publish(audience=["STUDENT"], settings={"anonymous": True, "maxAnswers": 20})
    ok(admin.grant(form, app, subscribe=True))
    seen = []
    for pupil in pupils[:6]:
        assert ok(pupil.submit(form, {"note": "x"})) == {
            "answerId": None,
            "answerNo": None,
            "version": 1,
            "results": [],
        }
        counts = {
            len(admin.rows(form)),
            stats(admin, form, fresh=True)["total"],
            progress(admin, form)["answered"],
            20 - ok(admin.get("resolve", formUuid=form))["filling"]["answersLeft"],
            len(ok(app.get("changes", schId=admin.school_id, form_uuid=form))["items"]),
        }
        seen.append(counts)

    assert seen == [{0}, {0}, {0}, {0}, {5}, {5}]


def test_they_are_numbered_as_they_are_released_and_not_in_the_order_of_sending(admin, student, form):
    for number in range(30):
        student.answer(form, note=f"{number:02}")

    rows = admin.rows(form)
    notes = [row["values"]["note"] for row in rows]

    assert [int(row["answerNo"].rpartition("-")[2]) for row in rows] == list(range(1, 31))
    assert sorted(notes) == [f"{number:02}" for number in range(30)] != notes


@pytest.mark.parametrize("settings", [{"closesAt": "2020-03-02T15:00"}, {"maxAnswers": 1}, {}])
def test_a_lone_answer_arrives_when_the_form_closes_or_fills_or_the_day_ends(admin, student, settings):
    form = admin.publish(settings={"anonymous": True, **settings})
    with at("2020-03-02T14:00"):
        student.answer(form, note="我被欺负了")
    with at("2020-03-02T23:59"):
        release_held_answers.call_local()
        assert Answer.objects.count() == len(settings)
    with at("2020-03-03T00:00"):
        release_held_answers.call_local()

    assert [(answer.values, answer.submitted_on) for answer in Answer.objects.all()] == [
        ({"note": "我被欺负了"}, date(2020, 3, 2))
    ]
    assert not HeldAnswer.objects.exists()


def test_a_held_answer_counts_for_once_only(admin, student):
    form = admin.publish(settings={"anonymous": True, "oncePer": "subject"})
    student.answer(form)

    assert reason(student.submit(form, {})) == "already_answered"


def test_a_repeat_adds_nothing_before_or_after_the_release(admin, student, form):
    receipts = [ok(student.submit(form, {}, requestId=str(number))) for number in (0, 0, 1, 2, 3, 4, 0, 4)]

    assert all(receipt["answerId"] is None for receipt in receipts)
    assert reason(student.submit(form, {"note": "other"}, requestId="0")) == "request_reused"
    assert len(released(admin, form)) == 5


@pytest.mark.django_db(transaction=True)
def test_racing_copies_of_several_submits_each_count_once(admin, student, form):
    tabs = [Caller(student.person, student.school_id) for _ in range(14)]

    replies = at_once(*(partial(tab.submit, form, {}, requestId=str(n % 7)) for n, tab in enumerate(tabs)))

    assert {reply.status_code for reply in replies} == {200}
    assert len(released(admin, form)) == 7


def test_nothing_names_those_who_are_missing(admin, form):
    replies = (
        admin.get("admin/data/missing", formUuid=form),
        admin.post("admin/data/export/missing", formUuid=form),
    )

    assert {refusal(reply) for reply in replies} == {(409, 5, "anonymous")}


@pytest.mark.parametrize(
    ("sizes", "rows"),
    [
        ((6, 6), [("0班", 6), ("1班", 6)]),
        ((6, 5, 1), [("0班", 6), (None, 6)]),
        ((6, 3, 3), [("0班", 6), (None, 6)]),
        ((11,), [(None, 12)]),
    ],
)
def test_progress_has_no_row_too_small_to_hide_in(admin, pupils, sizes, rows):
    for number, size in enumerate(sizes):
        seat(f"{number}班", *pupils[sum(sizes[:number]) :][:size])
    form = admin.publish(audience=["STUDENT"], settings={"anonymous": True})

    assert [(row["name"], row["expected"]) for row in progress(admin, form)["classes"]] == rows


def test_the_class_is_stored_but_is_no_column_filter_or_count(admin, student, form):
    seat("一班", student)
    student.answer(form)
    [answer] = released(admin, form)
    asked = {"formUuid": form}

    assert (Answer.objects.get().subject_class, detail(admin, answer)["subjectClass"]) == ("一班", None)
    assert faults(admin.post("admin/data/list", **asked, filters=[eq("$subjectClass", "一班")]))
    assert faults(admin.post("admin/data/stats", **asked, field="$subjectGrade"))
    assert faults(admin.post("admin/data/export", **asked, columns=["$subjectClass"]))
    assert ok(admin.post("admin/data/report", **asked))["byClass"] == []


def test_after_the_first_answer_the_roster_and_the_audience_only_grow(admin, pupils):
    seat("一班", *pupils[:6])
    one, extra = SchoolClass.objects.get().id.hex, pupils[6].id
    form = admin.publish(settings={"anonymous": True, "roster": {"classes": [one], "people": [extra]}})
    ok(admin.change(form, settings={"roster": {"classes": [one]}}))
    pupils[0].answer(form)

    ok(admin.change(form, settings={"roster": {"classes": [one], "people": [extra]}}))
    assert reason(admin.change(form, settings={"roster": {"classes": [one]}})) == "anonymous"
    assert reason(admin.change(form, settings={"roster": {"people": [extra]}})) == "anonymous"
    ok(admin.change(form, settings={}))
    assert reason(admin.change(form, settings={"roster": {"classes": [one]}})) == "anonymous"
    ok(admin.change(form, audience=["TEACHER"]))
    assert reason(admin.post(f"admin/forms/{form}/publish")) == "anonymous"


def test_option_seats_are_not_published_and_older_ones_are_not_shown(admin, student, form, club):
    seated = field("club", "radio", options=[{"value": "go", "label": "围棋", "quota": 1}])
    ok(admin.change(form, groups=groups(seated)))
    older = club()
    Form.objects.filter(uuid=older).update(settings={"anonymous": True})

    assert list(faults(admin.post(f"admin/forms/{form}/publish"))) == ["groups[0].fields[0].options"]
    student.answer(older, club="go")
    assert ok(student.get("resolve", formUuid=older))["filling"]["seatsLeft"] == {}
    assert reason(student.submit(older, {"club": "go"})) == "option_full"


@pytest.mark.parametrize(("asked", "guessable"), [(4, True), (5, False)])
def test_author_and_filler_are_told_when_too_few_are_asked(admin, pupils, asked, guessable):
    form = admin.publish(
        settings={"anonymous": True, "roster": {"people": [each.id for each in pupils[:asked]]}}
    )

    assert ok(pupils[0].get("resolve", formUuid=form))["filling"]["guessable"] is guessable
    assert ok(admin.get(f"admin/forms/{form}/readers"))["guessable"] is guessable


def test_those_on_the_roster_who_cannot_answer_hide_nobody(admin, teacher, pupils):
    roster = {"people": [each.id for each in (teacher, *pupils)]}
    form = admin.publish(audience=["TEACHER"], settings={"anonymous": True, "roster": roster})
    teacher.answer(form)

    told = ok(admin.get(f"admin/forms/{form}/readers"))

    assert (told["guessable"], told["hasAnswers"]) == (True, False)


def test_the_record_of_who_took_part_does_not_keep_their_order(person, form):
    people = [person(Role.STUDENT) for _ in range(15)]
    for each in people:
        each.answer(form)

    stored = list(Participation.objects.order_by("id").values_list("person", flat=True))

    assert sorted(stored) == [each.id for each in people] != stored
    columns = {each.name for each in Participation._meta.fields}
    assert columns == {"id", "ledger", "period", "person", "target_id", "held"}


def test_nobody_fills_for_another_drafts_or_corrects(admin, student, form):
    student.answer(form)

    assert reason(admin.submit(form, {}, subjectId=student.id)) == "subject_forbidden"
    assert reason(student.call("PUT", f"answer/draft?formUuid={form}", {"values": {}})) == "anonymous"
    [answer] = released(admin, form)
    assert reason(student.post("answer/withdraw", answerId=answer)) == "outside_scope"


def test_a_repeat_is_recognised_for_a_day_and_then_its_trace_is_gone(admin, student, form):
    named = admin.publish()
    with at("2020-03-02T23:59"):
        first = ok(student.submit(form, {}, requestId="r"))
        ok(student.submit(named, {}, requestId="r"))
    with at("2020-03-03T23:59"):
        clear_anonymous_request_keys()
        assert ok(student.submit(form, {}, requestId="r")) == first
        assert len(admin.rows(form)) == 1

    clear_anonymous_request_keys()

    assert [bool(answer.request_key) for answer in Answer.objects.order_by("id")] == [True, False]


def test_the_audit_log_names_the_staff_who_change_an_answer_and_never_its_author(admin, student, form):
    student.answer(form, note="x")
    [answer], named = released(admin, form), student.answer(admin.publish())

    for each in (answer, named):
        ok(act(admin, "edit", each, values={"note": "y"}))
        ok(admin.post("admin/data/batch", answerIds=[each], action="status", status="done"))
        ok(act(admin, "delete", each))
        ok(act(admin, "restore", each))

    entries = AuditEntry.objects.exclude(action__startswith="form.").order_by("time")
    [number] = (row["answerNo"] for row in admin.rows(form))
    assert [(entry.operator_id, entry.target, entry.detail) for entry in entries] == [
        (admin.id, form, {"answer": answer, "number": number, "change": f"answer.{change}"})
        for change in ("edited", "status_changed", "deleted", "restored")
    ]


def test_logging_in_and_answering_leave_no_time_on_the_person(student, form):
    student.answer(form)

    stored = Person.objects.values().get(id=student.id)

    assert [name for name, value in stored.items() if isinstance(value, date)] == []
