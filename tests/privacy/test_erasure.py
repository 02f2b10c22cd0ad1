import io
from contextlib import nullcontext
from functools import partial

import pytest
from django.core.management import CommandError
from django.utils import translation

from answers.actions import erasure
from answers.models import Answer, Draft, Ledger, Tally, Upload
from answers.storage import backfill, counts
from identity.models import AuditEntry, Membership, Person
from identity.models.roles import Role
from tests.callers import Caller, ids, ok, refusal
from tests.factories import MembershipFactory
from tests.notifications.families import seat
from tests.privacy.traces import erase, feed, run, save_draft, webhooks


def about(subject, sender, form, **values):
    return ok(sender.submit(form, values, subjectId=subject.id))["answerId"]


def test_answers_about_them_go_whoever_gave_them_and_from_the_bin_too(admin, form, family):
    own, given = family.pupil.answer(form, note="a"), about(family.pupil, family.mother, form, note="b")
    binned, kept = family.pupil.answer(form, note="c"), family.sibling.answer(form, note="d")
    ok(admin.post("admin/data/delete", answerId=binned))

    assert "3" in erase(family.pupil)

    assert ids(admin.rows(form)) == [kept]
    assert admin.rows(form, deleted=True) == ok(family.mother.get("answer/mine"))["items"] == []
    for answer in (own, given, binned):
        for reply in (
            admin.get("admin/data/detail", answerId=answer),
            admin.get("admin/data/log", answerId=answer),
            admin.post("admin/data/restore", answerId=answer),
        ):
            assert refusal(reply) == (404, 2, "answer_not_found")


def test_what_a_parent_said_of_a_child_stays_without_the_parent(admin, form, family):
    file = family.mother.upload("同意书.txt", b"signed")
    answer = about(family.pupil, family.mother, form, note="同意", files=[file])

    erase(family.mother)

    [row] = admin.rows(form)
    assert (row["submitterId"], row["submitterName"], row["subjectId"]) == (None, None, family.pupil.id)
    assert row["values"] == {"note": "同意", "files": [file]}
    assert admin.get(f"file/{file['id']}").getvalue() == b"signed"
    assert {line["operatorId"] for line in ok(admin.get("admin/data/log", answerId=answer))} == {None}
    assert "示例妈妈" not in str(webhooks())
    assert webhooks()[-1]["answer"]["values"] == row["values"]
    ok(admin.post("admin/data/edit", answerId=answer, values={"note": "改"}))


def test_on_request_it_goes_too(admin, form, family):
    about(family.pupil, family.mother, form, note="同意")
    own = family.pupil.answer(form, note="我自己")

    erase(family.mother, "--with-given")

    assert ids(admin.rows(form)) == [own]


def test_other_answers_and_drafts_stop_naming_them_now_and_in_their_history(admin, form, family, student):
    seat("一班", student, family.pupil, family.sibling)
    gone, stays = family.pupil.id, family.sibling.id
    both, alone, once = (student.answer(form, friends=named) for named in ([gone, stays], [gone], [gone]))
    ok(admin.post("admin/data/edit", answerId=once, values={"friends": [stays]}))
    save_draft(student, form, {"friends": [gone, {}], "note": "写"})

    erase(family.pupil)

    assert [row["values"] for row in admin.rows(form)] == [{"friends": [stays]}, {}, {"friends": [stays]}]
    assert admin.rows(form, {"field": "friends", "op": "eq", "value": gone}) == []
    lines = [line for each in (both, alone, once) for line in ok(admin.get("admin/data/log", answerId=each))]
    states = [line[side] for line in lines for side in ("before", "after")]
    states += [body["answer"]["values"] for body in webhooks() if body["answer"]]
    assert {named for state in filter(None, states) for named in state["friends"]} == {stays}
    assert Draft.objects.get().values == {"friends": [{}], "note": "写"}


def test_no_digest_is_left_to_test_a_guess_against_and_a_retry_still_counts_once(
    admin, form, family, student
):
    seat("一班", student, family.pupil)
    send = partial(student.submit, form, {"friends": [family.pupil.id]}, requestId="r")
    first = ok(send())

    erase(family.pupil)

    assert Answer.objects.get().request_digest == ""
    assert ok(send()) == first
    assert len(admin.rows(form)) == 1


def test_the_feed_and_webhooks_keep_every_number_and_say_what_to_erase(admin, app, form, family):
    gone, kept = family.pupil.answer(form, note="a"), family.sibling.answer(form, note="b")
    before = feed(app, admin, form)

    erase(family.pupil)
    later = family.sibling.answer(form, note="c")

    for events in (feed(app, admin, form), webhooks()):
        assert [(e["seq"], e["type"], e["answerId"], e["erased"], bool(e["answer"])) for e in events] == [
            (1, "answer.submitted", gone, True, False),
            (2, "answer.submitted", kept, False, True),
            (3, "answer.deleted", gone, True, False),
            (4, "answer.submitted", later, False, True),
        ]
        assert [event["eventId"] for event in events[:2]] == [event["eventId"] for event in before]
    assert ids(ok(app.get("answers", schId=admin.school_id, form_uuid=form, cursor=gone))["items"]) == [
        kept,
        later,
    ]
    assert admin.rows(form)[-1]["answerNo"].endswith("00003")


def test_seats_counts_and_progress_follow(admin, form, family, student):
    binned = family.pupil.answer(form, by="bus")
    ok(admin.post("admin/data/delete", answerId=binned))
    family.pupil.answer(form, by="bus")
    family.sibling.answer(form, by="bus")
    assert ok(admin.post("admin/data/stats", formUuid=form, field="by"))["total"] == 2

    erase(family.pupil)

    stats = ok(admin.post("admin/data/stats", formUuid=form, field="by"))
    assert (stats["total"], [each["count"] for each in stats["byField"]]) == (1, [1, 0])
    progress = ok(admin.get("admin/data/progress", formUuid=form))
    assert (progress["expected"], progress["answered"]) == (2, 1)
    student.answer(form, by="bus")
    assert refusal(student.submit(form, {"by": "bus"}))[2] == "option_full"
    run("backfill_index", "--check")


def test_a_large_forms_counters_forget_them_too(admin, form, family, student, monkeypatch):
    monkeypatch.setattr(counts, "STEP_SIZE", 3)
    seat("一班", student, family.pupil)
    family.pupil.answer(form, by="train")
    student.answer(form, by="bus", friends=[family.pupil.id])
    ok(admin.post("admin/data/delete", answerId=family.pupil.answer(form, by="bus")))
    counts.advance(Ledger.objects.get())
    assert Tally.objects.get(key="friends").counts

    erase(family.pupil)

    counted = dict(Tally.objects.values_list("key", "counts"))
    assert (counted["$status"], counted["by"], counted["friends"]) == ({"pending": 1}, {"bus": 1}, {})
    assert backfill.verify_tallies(Ledger.objects.get(), repair=False) == 0


def test_a_file_goes_unless_another_answer_still_holds_it(admin, form, family):
    shared, single, drafted = (family.mother.upload(f"{n}.txt", b"x") for n in "abc")
    about(family.pupil, family.mother, form, files=[shared, single])
    about(family.sibling, family.mother, form, files=[shared])
    save_draft(family.mother, form, {"files": [drafted]}, subjectId=family.pupil.id)

    erase(family.pupil)

    assert list(Upload.objects.values_list("key", flat=True)) == [shared["key"]]
    assert admin.get(f"file/{shared['id']}").getvalue() == b"x"


def test_a_roster_loses_them_but_never_becomes_everyone(admin, family):
    gone, stays = family.pupil.id, family.sibling.id
    pair, single = (admin.publish(settings={"roster": {"people": each}}) for each in ([gone, stays], [gone]))

    erase(family.pupil)

    assert ok(admin.get(f"admin/forms/{pair}"))["settings"]["roster"]["people"] == [stays]
    assert refusal(family.sibling.submit(single, {}))[2] == "not_on_roster"


def test_one_school_erases_only_its_own(admin, other_admin, other_school, form, student):
    student.answer(form, note="这里")
    MembershipFactory(school=other_school, person=student.person, roles=[Role.STUDENT])
    there, abroad = other_admin.publish(), Caller(student.person, other_school.id)
    ok(abroad.post("me/school", schId=other_school.id))
    abroad.answer(there, note="那里")

    erase(student, "--school", admin.school_id)

    assert admin.rows(form) == []
    assert [row["subjectName"] for row in other_admin.rows(there)] == ["示例学生"]
    assert list(Membership.objects.filter(person=student.id).values_list("school", flat=True)) == [
        other_school.id
    ]

    erase(student)

    assert other_admin.rows(there) == []
    assert Person.objects.get(id=student.id).name == ""
    assert abroad.get("me").status_code == 401


def test_it_is_logged_by_id_in_the_school_and_on_the_platform(admin, form, student):
    student.answer(form, note="x")

    erase(student)

    entries = AuditEntry.objects.filter(action="people.erased").order_by("school_id")
    told = {"people": [student.id], "erased": 1, "changed": 0}
    assert list(entries.values_list("school_id", "detail")) == [(0, told), (admin.school_id, told)]
    assert admin.client.get("/admin/identity/auditentry/").status_code == 200


def test_one_that_broke_off_is_finished_by_repeating_it(admin, app, form, student, monkeypatch):
    for note in "abc":
        student.answer(form, note=note)
    real = erasure._erase

    def break_at_the_second(ledger, answers, by):
        real(ledger, answers, by)
        assert answers[0].position != 2

    with monkeypatch.context() as patch:
        patch.setattr(erasure, "WRITE_CHUNK_SIZE", 1)
        patch.setattr(erasure, "_erase", break_at_the_second)
        with pytest.raises(AssertionError):
            erase(student)
    assert len(admin.rows(form)) == 2

    erase(student)

    assert admin.rows(form) == []
    assert [event["seq"] for event in feed(app, admin, form)] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(("typed", "left"), [("yes\n", 0), ("y\n", 1), ("", 1)])
def test_the_command_asks_first(admin, form, student, monkeypatch, typed, left):
    student.answer(form, note="x")
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))

    with pytest.raises(CommandError) if left else nullcontext():
        run("erase_person", student.id)

    assert len(admin.rows(form)) == left


def test_a_dry_run_says_who_and_how_much_and_changes_nothing(admin, form, student):
    student.answer(form, note="x")

    with translation.override("en"):
        said = erase(student, "--dry-run")

    assert "示例学生" in said
    assert "Their answers: 1." in said
    assert len(admin.rows(form)) == 1
    assert not AuditEntry.objects.filter(action="people.erased").exists()


def test_a_wrong_id_or_school_or_a_super_admin_stops_all_of_it(admin, super_admin, form, student):
    student.answer(form, note="x")

    for more, cause in (([987654], "987654"), ([super_admin.id], "示例超管"), (["--school", 987654], "学校")):
        with pytest.raises(CommandError, match=cause):
            run("erase_person", "--no-input", student.id, *more)

    assert len(admin.rows(form)) == 1
