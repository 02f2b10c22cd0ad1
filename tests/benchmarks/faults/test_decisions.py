"""The fault script's verdict on decisions must be able to fail."""

from dataclasses import replace

from answers.models import Answer, AnswerEvent, Ledger
from benchmarks.faults.approvals import FIELDS, STEPS
from benchmarks.faults.decisions import Move, decisions_verdict
from identity.models import GradeHead, SchoolClass
from identity.models.roles import Role
from tests.callers import ok


def test_each_kind_of_damage_is_found(school, admin, student, teacher, person):
    head, row = person(Role.TEACHER), SchoolClass.objects.create(school=school, name="一班", grade="一年级")
    row.members.create(person=student.person)
    row.members.create(person=teacher.person, teaches=True, is_class_teacher=True)
    GradeHead.objects.create(school=school, grade=row.grade, person=head.person)
    answer = student.answer(admin.publish(*FIELDS, settings={"steps": STEPS}), note="a", trip="zoo")
    ok(teacher.post("answer/decide", answerId=answer, revision=1, decision="approve", comment="yes"))
    won = Move(answer, 1, teacher.id, "approve", "yes", acknowledged=True, repeated=False)
    lost = Move(answer, 1, student.id, None, "b", acknowledged=False, repeated=False)
    notice, request = [(each.id, *ok(each.get("inbox"))["items"]) for each in (student, head)]

    def missed(moves=(won, lost), inboxes=(notice, request)):
        return {each.what for each in decisions_verdict(Ledger.objects.get(), moves, inboxes) if not each.met}

    unasked = "stored twice, on another revision, or though refused"
    assert missed() == set()
    assert missed([won, replace(lost, acknowledged=True)]) == {"decisions or corrections lost"}
    assert unasked in missed([replace(won, revision=2), lost])
    assert unasked in missed([replace(won, acknowledged=False), lost])
    assert unasked not in missed([replace(won, acknowledged=False, repeated=True), lost])
    assert (
        missed(inboxes=[request])
        == missed(inboxes=[notice, notice, request])
        == {"notices missing or doubled"}
    )
    assert missed(inboxes=[notice]) == {"requests missing from an inbox, or in a wrong one"}
    Answer.objects.update(status="pending")
    assert missed() == {"requests that disagree with their history"}
    AnswerEvent.objects.filter(seq=2).update(seq=3)
    assert "seats, index rows or event numbers of requests wrong" in missed()
