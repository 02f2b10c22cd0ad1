"""Random people try random things in random schools. The API must agree with the model at every step.

A failure prints the steps that led to it. For a longer search, raise `SCHOOLS`.
"""

import logging
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

from django.test import TestCase

from tests.project.policy import actions, model, situations
from tests.project.policy.reading import check_counts, check_routes, values_in
from tests.project.policy.school import NothingToPick, School

SCHOOLS = 5
FORMS_AT_FIRST = 3
ROUNDS = 25
ACTIONS_IN_A_ROUND = 5
REFUSALS = [
    *("would_widen", "outside_classes", "not_a_manager", "subject_forbidden"),
    *("signed", "decided", "withdrawn"),
]
READINGS = [
    *("count_share", "read_share", "handle_share", "manage_share", "counter"),
    *("ALL", "TEACHING_CLASS", "ABOUT_ME", "SELF_SUBMITTED"),
    *("submitter", "seeing_subject", "other_subject", "seeing_guardian", "other_guardian"),
    *("sensitive", "binned", "held", "moved"),
]
HARD_REFUSALS = [
    ("may_publish", {"unmasks"}),
    ("may_publish", {"adds_families"}),
    ("may_change_settings", {"teachersSeeClass"}),
    ("may_change_settings", {"guardiansFill"}),
    ("may_change_settings", {"guardiansSee", "trusted"}),
    ("may_change_settings", {"subjectSees", "trusted"}),
    ("may_change_settings", {"subjectSees", "default", "trusted"}),
    ("may_handle", {"decided", "subject"}),
    ("may_handle", {"decided", "subject", "handler"}),
    ("may_handle", {"decided", "guardian", "handler"}),
]
"""Each has a single cause, so that no other rule refuses in its place."""

log = logging.getLogger(__name__)


def visibility(school):
    return {pair: model.readable(*pair) for pair in product(school.people, school.answers)}


def check_laws(person, reply, before, after):
    """Nobody gives a sight that they lack, to themselves or to others. So no series of steps does."""
    for (reader, answer), keys in before.items():
        given = after[reader, answer] - keys
        assert given <= before[person, answer], f"{person} gives {reader} {given} of {answer}"
    theirs = {answer.number: keys for (reader, answer), keys in (after | before).items() if reader is person}
    assert all(key in theirs[number] for key, number in values_in(reply))


def act(school, action, seen):
    before = visibility(school)
    with suppress(NothingToPick):
        with TestCase.captureOnCommitCallbacks(execute=True):
            attempt = action(school)
        person, reply = attempt.person, attempt.reply
        outcome = reply.json().get("reason") or action.__name__
        log.info("%s by %s on %s: %s", action.__name__, vars(person), attempt.about, outcome)

        assert reply.status_code in (200, 403, 404, 409), reply.content.decode()
        check_laws(person, reply, before, visibility(school))
        assert attempt.allowed == actions.went_through(reply), outcome
        seen[outcome] += 1


def read(school, seen):
    cases = {pair: situations.reading(*pair) for pair in product(school.people, school.answers)}
    present = [fact for fact in READINGS if any(fact in facts for facts in cases.values())]
    if not present:
        return
    wanted = min(present, key=seen.__getitem__)
    person, answer = school.rarest([pair for pair in cases if wanted in cases[pair]], situations.reading)
    log.info("reading by %s of %s on %s", vars(person), answer, answer.form)

    reveal = "sensitive" in cases[person, answer] and school.random.random() < 0.5
    check_routes(school.callers[person], person, answer, reveal)
    check_counts(school, person, answer.form)
    seen.update(cases[person, answer])


def play(school, seen):
    while sum(bool(form.published) for form in school.forms) < FORMS_AT_FIRST:
        act(school, actions.create if len(school.forms) < FORMS_AT_FIRST else actions.publish, seen)
    for _ in range(ROUNDS):
        for action in school.random.choices(
            *zip(*actions.WEIGHTS.items(), strict=True), k=ACTIONS_IN_A_ROUND
        ):
            act(school, action, seen)
        school.let_time_pass()
        read(school, seen)


def test_the_api_keeps_the_laws(db, caplog):
    caplog.set_level(logging.INFO, __name__)
    tried, seen = Counter(), Counter()

    for seed in range(SCHOOLS):
        play(School(Random(seed), tried), seen)

    wanted = [*(action.__name__ for action in actions.WEIGHTS), *REFUSALS, *READINGS]
    assert [each for each in wanted if not seen[each]] == [], "the schools no longer reach these"
    assert [(rule, facts) for rule, facts in HARD_REFUSALS if not tried[rule, False, frozenset(facts)]] == []
