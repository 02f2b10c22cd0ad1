"""Random histories of requests, while the school's people change. Each call must agree with the model.

A failure prints the calls that led to it. For a longer search, add to `SEEDS`.
"""

import logging
import re
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random
from uuid import UUID

from django.test import TestCase

from answers.models import Answer, AnswerEvent, Approver, EventType, Ledger
from formcenter.db.chunks import chunks
from identity.models import Person
from tests.callers import ok, refusal
from tests.project.policy import actions, model, steps
from tests.project.policy.reading import answer_routes, form_routes, shown_by
from tests.project.policy.school import NothingToPick, School
from tests.project.policy.test_laws import check_laws, visibility

SEEDS = [2]
ACTIONS_IN_A_ROUND = 6
WANTED = [
    *("would_widen", "has_steps", "not_your_step", "own_request", "stale_revision", "option_full"),
    *("waiting", "returned", "approved", "rejected", "masked", "unmasked"),
    *("classTeacher", "gradeHead", "people", "named", "managers", "admins"),
]
WORDS = {"classTeacher": "班主任", "gradeHead": "年级组长", "admins": "管理员", "platform": "平台管理员"}

log = logging.getLogger(__name__)


def live_approvers(answer):
    return set() if answer.deleted else model.waits_for(answer)


def check_stored(school, seen):
    answers, in_school = school.answers, {"ledger__school_id": school.row.id}
    rows = Answer.objects.filter(**in_school).values_list("uuid", "review_state", "status", "revision")
    assert {uuid.hex: rest for uuid, *rest in rows} == {
        each.uuid: [model.state_of(each) or "", each.status, each.revision] for each in answers
    }
    approvers = Approver.objects.filter(**in_school).values_list("answer__uuid", "person", "step")
    assert sorted((uuid.hex, *rest) for uuid, *rest in approvers) == sorted(
        (each.uuid, person.id, each.review.step) for each in answers for person in live_approvers(each)
    )
    events = (
        AnswerEvent.objects.filter(type=EventType.STATUS_CHANGED, **in_school)
        .exclude(decision="")
        .order_by("answer", "seq")
    )
    assert list(events.values_list("operator", "decision")) == [
        (person.id, decision)
        for each in sorted(answers, key=lambda each: each.number)
        for person, decision, _ in (each.review.decisions if each.review else [])
    ]
    seats = dict(Ledger.objects.filter(school_id=school.row.id).values_list("form__uuid", "seats_taken"))
    for form in school.forms:
        taken = seats.get(UUID(form.uuid), {}).get("club", {}).get("trip", 0)
        assert taken == sum(map(steps.holds_a_seat, form.answers))
    seen.update(model.state_of(each) for each in answers)
    seen.update(
        model.deciders(each, each.review.step, each.review.named)[0]
        for each in answers
        if live_approvers(each)
    )


def check_inbox(school, person):
    inbox = ok(school.callers[person].get("inbox", size=100))
    expected = sorted(each.uuid for each in school.answers if person in live_approvers(each))
    assert sorted(item["answerId"] for item in inbox["items"] if item["kind"] == "decide") == expected
    assert inbox["waiting"] == len(expected)


def check_readers(school, answer):
    """The fill page names whoever a step gives the answer to, and whoever would stand in for them."""
    caller = school.callers[answer.submitter]
    sentence = ok(caller.get("resolve", formUuid=answer.form.uuid, subjectId=answer.subject.id))["filling"][
        "readers"
    ]
    for step in range(len(answer.review.steps)):
        for name, group in model.candidates(answer, step):
            for person in (each for each in group if not each.has_left):
                word = WORDS.get(name) or school.callers[person].person.name
                assert re.search(rf"{word}(?!\d)", sentence), (word, sentence)


def act(school, action, seen):
    before = visibility(school)
    with TestCase.captureOnCommitCallbacks(execute=True):
        attempt = action(school)
    person, reply = attempt.person, attempt.reply
    outcome = reply.json().get("reason") or action.__name__
    log.info("%s by %s on %s: %s", action.__name__, vars(person), attempt.about, outcome)

    assert reply.status_code in (200, 403, 404, 409), reply.content.decode()
    assert attempt.allowed == actions.went_through(reply), outcome
    seen[outcome] += 1
    # An assignee sees only masks, yet hands on to the next step's people. The form gives those their sight.
    by_the_form = {
        (reader, answer): set(answer.values)
        for answer in school.answers
        if action is steps.decide and answer.review and not answer.review.named
        for reader in model.waits_for(answer) - {person}
    }
    check_laws(person, reply, before | by_the_form, visibility(school) | by_the_form)
    if outcome == "submit" and attempt.about.review and not seen[repr(attempt.about.review.steps)]:
        check_readers(school, attempt.about)
        seen[repr(attempt.about.review.steps)] += 1


def read(school, seen):
    def kind(person, answer):
        has_other_sight = model.is_own(person, answer) or model.reaches(person, "reveal", answer)
        return "reads", has_other_sight or (
            model.sight_by_step(person, answer),
            steps.situation(person, answer),
        )

    wanted = min(("masked", "unmasked", None), key=lambda sight: seen["reads", sight])
    pairs = list(product(school.people, school.answers))
    person, answer = school.rarest(
        [each for each in pairs if model.sight_by_step(*each) == wanted] or pairs, kind
    )
    log.info("reading by %s of %s on %s", vars(person), answer, answer.form)
    caller, sight = school.callers[person], model.sight_by_step(person, answer)
    routes = [
        *answer_routes(caller, person, answer, reveal=False),
        next(form_routes(caller, person, answer.form, False)),
    ]
    for name, reply, expected in routes:
        assert shown_by(reply) == expected, name
    if sight and not answer.deleted:
        detail = ok(caller.get("answer/detail", answerId=answer.uuid))
        assert sorted(detail["review"]["waitingFor"]) == sorted(each.id for each in model.waits_for(answer))
        assert detail["mayDecide"] == [
            each for each in steps.DECISIONS if model.may_decide(person, answer, each)
        ]
    check_inbox(school, person)
    seen.update([sight, ("reads", sight)])


def check_own_requests(school):
    """Chance alone seldom makes someone the approver of a request about herself or her child."""
    mother = school.employ_a_mother()
    steps.new_form(school, [(school.staff, False)])
    for subject in (mother, mother.children[0]):
        answer = steps.ask(school, mother, school.forms[-1], subject).about
        reply = school.callers[mother].post(
            "answer/decide", answerId=answer.uuid, revision=1, decision="approve"
        )
        assert refusal(reply) == (403, 3, "own_request")


def play(school, seen):
    for class_id in school.classes:
        school.appoint_teachers(class_id)
    school.appoint_head(school.staff[1])
    steps.new_form(school, [("classTeacher", False), ("gradeHead", True)], allowEdit=True)
    steps.new_form(school, [(school.staff[2:4], False), ("assignee", False), ("classTeacher", True)])
    deck = school.random.sample(list(steps.DECK), sum(steps.DECK.values()), counts=steps.DECK.values())
    for some in chunks([steps.submit] * 3 + deck, ACTIONS_IN_A_ROUND):
        for action in some:
            with suppress(NothingToPick):
                act(school, action, seen)
                check_stored(school, seen)
        with TestCase.captureOnCommitCallbacks(execute=True):
            steps.change_staff(school)
        check_stored(school, seen)
        read(school, seen)
    check_own_requests(school)
    check_stored(school, seen)
    for person in school.staff:
        check_inbox(school, person)
    Person.objects.filter(id=school.root.id).update(
        is_active=False
    )  # or he would stand in at the next school


def test_requests_follow_the_model(db, caplog):
    caplog.set_level(logging.INFO, __name__)
    tried, seen = Counter(), Counter()

    for seed in SEEDS:
        play(School(Random(seed), tried), seen)

    wanted = [*(action.__name__ for action in steps.DECK if action is not steps.set_status), *WANTED]
    assert [each for each in wanted if not seen[each]] == [], "the schools no longer reach these"
