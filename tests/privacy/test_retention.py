from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from answers.actions import erasure
from answers.models import Answer, Draft, Participation, Upload
from formcenter.stopping import stopping
from identity.models import AuditEntry
from identity.models.roles import Module, Role
from notifications.models import Notice
from privacy.actions.retention import erase_expired
from tests.callers import faults, ids, ok
from tests.factories import field
from tests.notifications.families import remind
from tests.privacy.traces import feed, save_draft


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        before = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: before() + timedelta(days))
        erase_expired()

    return move


def test_an_answer_is_kept_for_its_whole_period_and_erased_the_night_after(
    admin, app, form, student, days_pass
):
    ok(admin.change(form, settings={"retentionDays": 3}))
    unlimited = admin.publish()
    student.answer(unlimited, note="永久")
    old = student.answer(form, files=[student.upload("a.txt", b"x")])
    days_pass(1)
    new = student.answer(form, note="新")

    days_pass(2)
    assert ids(admin.rows(form)) == [old, new]
    days_pass(1)
    days_pass(0)

    assert ids(admin.rows(form)) == [new]
    assert len(admin.rows(unlimited)) == 1
    assert not Upload.objects.exists()
    assert [event["erased"] for event in feed(app, admin, form)] == [True, False, True]
    entry = AuditEntry.objects.get(action="answers.expired")
    assert (entry.school_id, entry.target, entry.detail["erased"]) == (admin.school_id, form, 1)


def test_the_bin_drafts_reminders_and_a_deleted_form_are_no_refuge(admin, student, days_pass):
    form = admin.publish(settings={"retentionDays": 1, "oncePer": "subject"})
    ok(admin.post("admin/data/delete", answerId=student.answer(form, note="x")))
    save_draft(student, form, {"note": "y"})
    assert ok(remind(admin, form))["reminded"]
    ok(admin.call("DELETE", f"admin/forms/{form}"))

    days_pass(2)

    assert [(answer.erased, answer.values) for answer in Answer.objects.all()] == [(True, {})]
    assert not Draft.objects.exists()
    assert not Notice.objects.exists()


def test_an_expired_draft_takes_its_files_along_though_no_answer_expired(admin, form, student, days_pass):
    ok(admin.change(form, settings={"retentionDays": 1}))
    drafted, held = (student.upload(f"{name}.txt", b"x") for name in "ab")
    student.answer(admin.publish(field("files", "upload")), files=[held])
    save_draft(student, form, {"files": [drafted, held]})

    days_pass(2)

    assert list(Upload.objects.values_list("key", flat=True)) == [held["key"]]
    assert not default_storage.exists(drafted["key"])


@pytest.mark.parametrize(("once_per", "left"), [("day", 1), ("subject", 2)])
def test_who_answered_anonymously_goes_only_with_their_whole_period(admin, family, days_pass, once_per, left):
    form = admin.publish(settings={"anonymous": True, "oncePer": once_per, "retentionDays": 1})
    family.pupil.answer(form, note="早")
    days_pass(1)
    family.sibling.answer(form, note="晚")

    days_pass(1)
    assert (len(admin.rows(form)), Participation.objects.count()) == (1, left)
    days_pass(1)
    assert (len(admin.rows(form)), Participation.objects.count()) == (0, 0)


def test_a_designer_may_lengthen_the_period_but_only_an_admin_shorten_it(admin, person):
    designer = person(Role.LEADER, modules=Module)
    form = designer.publish(settings={"retentionDays": 30})

    assert "settings.retentionDays" in faults(designer.change(form, settings={"retentionDays": 29}))
    ok(designer.change(form, settings={"retentionDays": 30, "paged": True}))
    ok(designer.change(form, settings={}))
    assert "settings.retentionDays" in faults(designer.change(form, settings={"retentionDays": 365}))
    ok(admin.change(form, settings={"retentionDays": 7}))

    last = AuditEntry.objects.filter(action="form.settings_changed").latest("time")
    assert (last.operator_id, last.detail["retentionDays"]) == (admin.id, 7)


@pytest.mark.parametrize("days", [0, -1, 36_501, "30", 1.5, True])
def test_the_period_is_a_whole_number_of_days(admin, days):
    assert "settings.retentionDays" in faults(admin.change(admin.publish(), settings={"retentionDays": days}))


def test_a_stop_ends_the_erasing_after_a_chunk_and_logs_what_is_gone(admin, student, days_pass, monkeypatch):
    form = admin.publish(settings={"retentionDays": 1})
    for _ in range(3):
        student.answer(form)
    monkeypatch.setattr(erasure, "WRITE_CHUNK_SIZE", 1)
    redact = erasure._redact

    with monkeypatch.context() as patch:
        patch.setattr(erasure, "_redact", lambda *given: stopping.set() or redact(*given))
        days_pass(2)
    stopping.clear()
    erase_expired()

    assert sorted(each.detail["erased"] for each in AuditEntry.objects.filter(action="answers.expired")) == [
        1,
        2,
    ]
