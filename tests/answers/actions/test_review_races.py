"""Two calls meet on one request, in both orders, before and inside each other's transactions."""

from collections import Counter
from functools import partial
from uuid import UUID

import pytest

from answers.actions.erasure import AffectedAnswers
from answers.actions.manage import edit_answer
from answers.actions.own import correct_answer, withdraw_answer
from answers.actions.review import decide, reassign
from answers.models import Answer, AnswerEvent, Approver, Decision, Ledger
from identity.actions.classes import Teacher, move_pupils, save_class
from identity.actions.people import remove_people
from identity.models import ClassMember, GradeHead, SchoolClass
from identity.models.roles import Role
from notifications.models import Notice, WaitingCount
from tests.callers import at_once
from tests.factories import field
from tests.interleaving import crossings, outcome

pytestmark = pytest.mark.django_db(transaction=True)

STEPS = [{"name": "班主任", "by": "classTeacher"}, {"name": "年级组长", "by": "gradeHead"}]
TRIPS = [{"value": value, "label": value, "quota": 1000} for value in ("zoo", "farm")]


class Scene:
    """Each `begin` gives a new pupil in a class of their own, with two new class teachers."""

    def __init__(self, school, person, admin):
        self.school, self.person, self.admin, self.office = school, person, admin, admin.viewer
        self.head, self.other = person(Role.TEACHER), person(Role.TEACHER)
        GradeHead.objects.create(school=school, grade="一年级", person=self.head.person)
        self.other_class = self.new_class([self.other])
        self.new_form()

    def new_form(self):
        settings = {"steps": STEPS, "allowEdit": True}
        self.form = self.admin.publish(field("trip", "radio", options=TRIPS), settings=settings)

    def begin(self, teachers=2):
        self.pupil = self.person(Role.STUDENT)
        self.teachers = [self.person(Role.TEACHER) for _ in range(teachers)]
        self.row = self.new_class(self.teachers)
        ClassMember.objects.create(school_class=self.row, person=self.pupil.person)

    def new_class(self, teachers):
        name = f"示例{SchoolClass.objects.count()}班"
        row = SchoolClass.objects.create(school=self.school, name=name, grade="一年级")
        for each in teachers:
            row.members.create(person=each.person, teaches=True, is_class_teacher=True)
        return row

    # What people do. Each has seen revision 1.

    def submit(self):
        self.uuid = UUID(self.pupil.answer(self.form, trip="zoo"))

    def approve(self):
        decide(self.teachers[0].viewer, self.uuid, 1, Decision.APPROVE, "同意")

    def second(self, decision):
        decide(self.teachers[1].viewer, self.uuid, 1, decision, "意见")

    def correct(self):
        correct_answer(self.pupil.viewer, self.uuid, {"trip": "farm"}, 1)

    def edit(self):
        edit_answer(self.office, self.uuid, {"trip": "farm"}, 1)

    def withdraw(self):
        withdraw_answer(self.pupil.viewer, self.uuid)

    def reassign(self):
        reassign(self.office, self.uuid, 1, self.other.id)

    def erase(self):
        AffectedAnswers.find(Ledger.objects.get(), frozenset([self.pupil.id]), with_given=False).erase(
            by=None
        )

    def replace_teacher(self):
        save_class(self.office, self.row.id, self.row.name, [Teacher(self.other.id, is_class_teacher=True)])

    def remove_teacher(self):
        remove_people(self.office, [self.teachers[0].id])

    def move_pupil(self):
        move_pupils(self.office, [self.pupil.id], self.other_class.id)

    # What is there afterwards

    @property
    def answer(self):
        return Answer.objects.get(uuid=self.uuid)

    @property
    def decisions(self):
        events = AnswerEvent.objects.filter(answer__uuid=self.uuid, decision__in=list(Decision))
        return list(events.values_list("decision", flat=True))

    def check(self, waits_for):
        """The stored approvers and the inboxes have exactly these people, and the seats are exact."""
        ledger = self.answer.ledger
        rows = Approver.objects.filter(answer__uuid=self.uuid)
        assert sorted(rows.values_list("person", flat=True)) == sorted(each.id for each in waits_for)
        inboxes = Notice.objects.filter(answer__uuid=self.uuid, waiting=True)
        assert sorted(inboxes.values_list("person", flat=True)) == sorted(each.id for each in waits_for)
        counts = Counter(dict(WaitingCount.objects.filter(form=ledger.form).values_list("person", "count")))
        assert counts == Counter(Approver.objects.filter(ledger=ledger).values_list("person", flat=True))
        active = [
            each.values["trip"]
            for each in Answer.objects.filter(ledger=ledger, deleted=False).exclude(status="rejected")
        ]
        taken = [trip for trip, seats in ledger.seats_taken["trip"].items() for _ in range(seats)]
        assert (sorted(taken), ledger.active) == (sorted(active), len(active))


@pytest.fixture
def scene(school, person, admin):
    return Scene(school, person, admin)


def in_both_orders(prepare, one, another):
    """Yields the outcomes of `one` and `another`, and whether `another` ended before `one` began to write."""
    for order in (1, -1):

        def prepared(_step, order=order):
            prepare()
            return [one, another][::order]

        for step, outcomes in enumerate(crossings(prepared)):
            yield *outcomes[::order], (order, step) == (1, 0)


def test_of_a_decision_and_another_change_exactly_one_wins(scene):
    scene.begin()
    approved = "processing", "zoo", ["approve"], [scene.head]
    rivals = {
        "approve": (partial(scene.second, Decision.APPROVE), approved),
        "return": (partial(scene.second, Decision.RETURN), ("pending", "zoo", ["return"], [])),
        "correct": (scene.correct, ("pending", "farm", [], scene.teachers)),
        "edit": (scene.edit, ("pending", "farm", [], scene.teachers)),
        "withdraw": (scene.withdraw, ("pending", "zoo", [], [])),
        "reassign": (scene.reassign, ("pending", "zoo", ["reassign"], [scene.other])),
    }
    for name, (rival, if_it_wins) in rivals.items():
        winners = set()
        for ours, theirs, _ in in_both_orders(scene.submit, scene.approve, rival):
            assert [ours, theirs].count("ok") == 1, (name, ours, theirs)
            *expected, waits_for = approved if ours == "ok" else if_it_wins
            answer = scene.answer
            assert [answer.status, answer.values["trip"], scene.decisions] == expected, name
            assert answer.revision == 2, name
            scene.check(waits_for)
            winners.add(ours == "ok")
        assert winners == {True, False}, name


def test_of_many_taps_at_once_one_decides(scene):
    scene.begin()
    scene.submit()
    taps = [scene.approve, partial(scene.second, Decision.REJECT)] * 4

    outcomes = at_once(*(partial(outcome, tap) for tap in taps))

    assert sorted(outcomes) == ["ok"] + ["stale_revision"] * 7
    assert scene.decisions == [["approve", "reject"][outcomes.index("ok") % 2]]


def test_a_decision_leaves_nothing_on_a_request_that_is_erased_meanwhile(scene):
    def prepare():
        scene.begin(teachers=1)
        scene.submit()

    for _, erased, _ in in_both_orders(prepare, scene.approve, scene.erase):
        assert (erased, scene.answer.erased, scene.answer.remark) == ("ok", True, "")
        assert not AnswerEvent.objects.filter(answer=scene.answer).exclude(remark="").exists()
        assert not Notice.objects.filter(answer=scene.answer).exists()
        scene.check([])


def test_a_request_that_is_sent_as_its_class_teacher_goes_waits_for_the_next(scene):
    changes = {
        scene.replace_teacher: scene.other,
        scene.remove_teacher: scene.head,
        scene.move_pupil: scene.other,
    }
    for change, successor in changes.items():
        for sent, changed, _ in in_both_orders(partial(scene.begin, teachers=1), scene.submit, change):
            assert (sent, changed) == ("ok", "ok")
            scene.check([successor])


def test_a_forms_first_request_follows_a_change_of_class_teacher_too(scene):
    def prepare(_step):
        scene.new_form()
        scene.begin(teachers=1)
        return scene.submit, scene.replace_teacher

    for outcomes in crossings(prepare):
        assert outcomes == ["ok", "ok"]
        scene.check([scene.other])


def test_a_class_teacher_decides_before_she_goes_or_not_at_all(scene):
    def prepare():
        scene.begin(teachers=1)
        scene.submit()
        scene.viewer = scene.teachers[0].viewer

    def approve():
        decide(scene.viewer, scene.uuid, 1, Decision.APPROVE)

    for change, successor in {scene.replace_teacher: scene.other, scene.remove_teacher: scene.head}.items():
        for decided, changed, was_late in in_both_orders(prepare, approve, change):
            assert (decided, changed) in [("ok", "ok"), ("not_your_step", "ok")]
            assert not (was_late and decided == "ok")
            assert scene.decisions == ["approve"] * (decided == "ok")
            scene.check([scene.head if decided == "ok" else successor])
