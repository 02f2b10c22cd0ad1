import pytest

from answers.models import Answer
from identity.actions.classes import Teacher, save_class
from identity.models import Membership, SchoolClass
from identity.models.roles import Role
from notifications.channels.base import Outcome
from notifications.channels.notices import BURST, NoticeChannel
from notifications.channels.registry import NOTICE_CHANNELS
from notifications.models import Delivery, Notice
from notifications.selectors.deliveries import visible_deliveries
from notifications.sending.drain import CHANNELS
from notifications.tasks import prune, repeat_overdue_requests
from tests.answers.lookups import import_rows
from tests.callers import ok
from tests.notifications.dispatching import send_due
from tests.notifications.families import counts, inbox, remind
from tests.notifications.notices.requests import decide, mailed

WAITS, STILL_WAITS = "待你审批：请假", "仍待你审批：请假"


def test_each_approver_is_told_in_turn_and_the_submitter_of_each_decision(leave, family, mailoutbox):
    answer = leave.ask(5)
    assert mailed(mailoutbox) == [("teacher", WAITS)]

    decide(leave.teacher, answer, "approve")
    assert mailed(mailoutbox) == [("head", WAITS), ("mother", "申请已转到下一步：请假")]
    assert (inbox(leave.teacher), inbox(leave.head)) == ([], ["decide"])
    decide(leave.head, answer, "return", comment="请改短")
    assert mailed(mailoutbox) == [("mother", "申请已退回，请修改：请假")]
    ok(family.mother.post("answer/edit", answerId=answer, values={"days": 2}))
    assert mailed(mailoutbox) == [("teacher", WAITS)]
    decide(leave.teacher, answer, "approve")
    assert mailed(mailoutbox) == [("mother", "申请已通过：请假")]
    decide(leave.teacher, answer, "reject", comment="有考试")
    assert mailed(mailoutbox) == [("mother", "申请已驳回：请假")]

    assert inbox(family.mother) == ["rejected", "approved", "returned", "step_approved"]
    assert (counts(family.mother), counts(leave.teacher), inbox(family.elder)) == ((0, 4), (0, 0), [])


def test_a_mail_links_to_the_request_and_holds_no_value_comment_or_name(leave, mailoutbox):
    answer = leave.ask(note="发烧")
    send_due()
    decide(leave.teacher, answer, "return", comment="请附病假条")
    send_due()

    links = [mail.body.split()[-1].removeprefix("https://forms.example") for mail in mailoutbox]
    assert [link.rstrip("/") for link in links] == [f"/requests/{answer}", f"/a/{answer}"]
    assert not [
        word for word in ("发烧", "病假条", "大宝") for mail in mailoutbox if word in mail.subject + mail.body
    ]


def test_nobody_is_told_of_their_own_decision(admin, leave, family):
    ok(admin.share(leave.form, (leave.teacher, "handle")))
    filed = ok(leave.teacher.submit(leave.form, {"days": 1}, subjectId=family.elder.id))["answerId"]

    decide(leave.teacher, filed, "approve")

    assert inbox(leave.teacher) == []


@pytest.mark.parametrize("cause", ["withdrawn", "decided and corrected", "decided and left", "form deleted"])
def test_no_mail_goes_once_its_cause_has_gone(admin, leave, family, mailoutbox, cause):
    answer = leave.ask()
    if cause == "withdrawn":
        ok(family.mother.post("answer/withdraw", answerId=answer))
    elif cause == "form deleted":
        ok(admin.call("DELETE", f"admin/forms/{leave.form}"))
    else:
        decide(leave.teacher, answer, "return", comment="请改")
    if cause == "decided and corrected":
        ok(family.mother.post("answer/edit", answerId=answer, values={"days": 2}))
    elif cause == "decided and left":
        Membership.objects.filter(person=family.mother.id).delete()

    assert mailed(mailoutbox) == [("teacher", WAITS)] * (cause == "decided and corrected")


def test_no_mail_tells_of_an_approval_that_a_correction_has_undone(leave, family, mailoutbox):
    answer = leave.ask(5)
    decide(leave.teacher, answer, "approve")
    decide(leave.head, answer, "return", comment="请改")

    ok(family.mother.post("answer/edit", answerId=answer, values={"days": 6}))

    assert mailed(mailoutbox) == [("teacher", WAITS)]


def test_someone_to_whom_a_request_is_reassigned_is_told(admin, person, leave, family, mailoutbox):
    answer, stand_in = leave.ask(), person(Role.TEACHER, email="stand-in@example.com")

    revision = Answer.objects.get().revision
    ok(admin.post("answer/reassign", answerId=answer, revision=revision, userId=stand_in.id))

    assert (mailed(mailoutbox), inbox(family.mother)) == ([("stand-in", WAITS)], [])
    assert (counts(leave.teacher), counts(stand_in)) == ((0, 0), (1, 0))


def test_reassigning_to_someone_who_has_the_request_never_tells_them_again(admin, leave, mailoutbox):
    answer = leave.ask()
    mailed(mailoutbox)

    revision = Answer.objects.get().revision
    item = ok(admin.post("answer/reassign", answerId=answer, revision=revision, userId=leave.teacher.id))
    assert inbox(leave.teacher, "time") == [item["review"]["since"]]
    for action in ("delete", "restore"):
        ok(admin.post(f"admin/data/{action}", answerId=answer))

    assert (mailed(mailoutbox), counts(leave.teacher)) == ([], (1, 0))


def test_requests_follow_a_new_class_teacher_in_one_mail_and_come_back_in_none(
    admin, person, leave, mailoutbox, django_capture_on_commit_callbacks
):
    successor = person(Role.TEACHER, email="successor@example.com")
    for _ in range(3):
        leave.ask()
    assert mailed(mailoutbox) == [("teacher", WAITS)]

    def hand_to(teacher):
        with django_capture_on_commit_callbacks(execute=True):
            class_id, teachers = SchoolClass.objects.get().id, [Teacher(teacher.id, is_class_teacher=True)]
            save_class(admin.viewer, class_id, "一班", teachers, "高一")
        return mailed(mailoutbox), counts(leave.teacher), counts(successor)

    assert hand_to(successor) == ([("successor", WAITS)], (0, 0), (3, 0))
    assert hand_to(leave.teacher) == ([], (3, 0), (0, 0))


def test_a_request_that_waits_a_day_is_repeated_once(leave, later, mailoutbox):
    leave.ask()
    decide(leave.teacher, leave.ask(), "reject")
    ok(leave.teacher.post("inbox/read", ids=inbox(leave.teacher, "id")))
    mailed(mailoutbox)

    def after(**span):
        later(**span)
        repeat_overdue_requests.call_local()
        return mailed(mailoutbox)

    assert [after(hours=23), after(hours=2), after(days=2)] == [[], [("teacher", STILL_WAITS)], []]
    assert inbox(leave.teacher, "read") == [False]


def test_a_flood_of_requests_makes_a_few_mails_that_count_them_all(admin, leave, family, later, mailoutbox):
    for _chunk in range(BURST + 3):
        import_rows(admin, leave.form, *[(family.elder, {"days": 1})] * 4)
        send_due()
    assert (len(mailoutbox), counts(leave.teacher)) == (BURST, (32, 0))

    later(minutes=31)
    send_due()

    assert [int(mail.body.split()[1]) for mail in mailoutbox] == [4] * BURST + [12]
    assert mailoutbox[-1].body.endswith("https://forms.example/")


def test_a_reminder_does_not_wait_behind_a_flood_of_requests(admin, leave, mailoutbox):
    for _request in range(BURST + 1):
        leave.ask()
        mailed(mailoutbox)

    ok(remind(admin, admin.publish(name="值班表", audience=["TEACHER"], settings={"oncePer": "subject"})))

    assert [name for name, _title in mailed(mailoutbox)] == ["head", "teacher"]


def test_admins_do_not_learn_of_decisions_from_the_deliveries(admin, leave, later):
    answer = leave.ask()
    send_due()
    decide(leave.teacher, answer, "reject")
    send_due()

    assert [each.type for each in visible_deliveries(admin.viewer)] == ["decide"]
    later(hours=1)
    prune.call_local()
    assert [each.type for each in Delivery.objects.all()] == ["decide"]


def test_without_mail_there_is_still_the_inbox(settings, leave):
    settings.EMAIL_URL = ""

    leave.ask()

    assert (inbox(leave.teacher), Delivery.objects.count()) == (["decide"], 0)


def test_a_request_is_not_stored_without_its_notice(leave, monkeypatch):
    monkeypatch.setattr("notifications.outbox.notices.enqueue", lambda deliveries: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        leave.ask()

    assert (Answer.objects.count(), Notice.objects.count()) == (0, 0)


def test_another_channel_is_one_class(leave, monkeypatch, mailoutbox):
    sent = []

    class Chat(NoticeChannel):
        medium = "chat"

        @classmethod
        def addresses(cls, school_id, person_ids):
            return {each: f"user{each}" for each in person_ids}

        def transmit(self, address, message, delivery):
            sent.append((address, message.title))
            return Outcome(delivered=True, reply="ok")

    monkeypatch.setattr("notifications.outbox.notices.NOTICE_CHANNELS", [*NOTICE_CHANNELS, Chat])
    monkeypatch.setitem(CHANNELS, Chat.medium, Chat)

    leave.ask()

    assert (mailed(mailoutbox), sent) == ([("teacher", WAITS)], [(f"user{leave.teacher.id}", WAITS)])
