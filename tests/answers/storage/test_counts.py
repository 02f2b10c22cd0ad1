"""With tallies or without, the numbers are the same."""

import io
from random import Random
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command

from answers.models import IndexEntry, Tally
from answers.storage import backfill, counts
from answers.storage.combinations import COLUMNS
from answers.storage.lookup import all_ledgers
from tests.answers.wire import act
from tests.callers import ok
from tests.factories import field, options

pytestmark = pytest.mark.django_db(transaction=True)

FIELDS = [
    field("note", searchable=True),
    field("score", "number", searchable=True),
    field("tags", "multiselect", searchable=True, options=options("a", "A", "b")),
]


@pytest.fixture(autouse=True)
def short_stretch(monkeypatch):
    monkeypatch.setattr(counts, "STEP_SIZE", 3)


def numbers(who, form, **query):
    def by(key):
        return ok(who.post("admin/data/stats", formUuid=form, field=key, fresh=True, **query))["byField"]

    return ok(who.post("admin/data/report", formUuid=form, **query)), by("score"), by("note")


def counted_afresh(who, form):
    with patch.object(counts, "STEP_SIZE", 10**6):
        return numbers(who, form)


def check(*flags):
    call_command("backfill_index", *flags, stdout=io.StringIO(), stderr=io.StringIO())


def test_tallies_follow_every_kind_of_change(admin):
    random, answers = Random(1), []
    form = admin.publish(*FIELDS, field("late", "switch"))

    def values():
        tags = random.sample("aAb", random.randint(1, 3))
        return {"note": random.choice("xX"), "score": random.randint(-2, 2), "tags": tags, "late": True}

    for step in range(60):
        kind = random.choice(["submit", "submit", "edit", "status", "delete", "restore"])
        if kind == "submit" or not answers:
            answers.append(admin.answer(form, **values()))
        else:
            more = {"edit": {"values": values()}, "status": {"status": random.choice(["done", "rejected"])}}
            act(admin, kind, random.choice(answers), **more.get(kind, {}))
        if step == 30:
            admin.republish(form, *FIELDS, field("late", "switch", searchable=True))
        if step % 7 == 0:
            backfill.advance_tallies()
        if step % 4 == 0:
            assert numbers(admin, form) == counted_afresh(admin, form)

    behind = dict(Tally.objects.values_list("key", "through"))
    crossed = ["$status", "score", "tags", "late"]
    by_class = (f"$subjectClass:{key}" for key in crossed)
    assert behind.keys() == {*COLUMNS.keys() - {"$reviewState"}, *crossed, *by_class}
    assert min(behind.values()) > len(answers) / 2
    check("--check")


@pytest.fixture
def tallied(admin):
    form = admin.publish(*FIELDS)
    answers = [admin.answer(form, score=score) for score in range(7)]
    backfill.advance_tallies()
    return form, answers


def test_the_tallied_answers_are_not_read_again(admin, tallied):
    form, _ = tallied
    before = numbers(admin, form)
    IndexEntry.objects.all().delete()

    assert numbers(admin, form) == before


def test_a_narrow_scope_gets_nothing_from_the_tallies(teacher, tallied):
    assert ok(teacher.post("admin/data/stats", formUuid=tallied[0], field="score"))["byField"] == []


def test_the_command_finds_and_mends_a_wrong_tally(admin, tallied):
    form, _ = tallied
    Tally.objects.filter(key="$status").update(counts={"done": 7})

    with pytest.raises(CommandError):
        check("--check")
    check()

    assert numbers(admin, form) == counted_afresh(admin, form)


def test_a_field_with_too_many_values_is_counted_from_the_index(admin, monkeypatch):
    monkeypatch.setattr(counts, "MAX_TERMS", 4)
    form = admin.publish(*FIELDS)
    for score in range(7):
        admin.answer(form, score=score)

    backfill.advance_tallies()

    assert Tally.objects.get(key="score").counts is None
    assert numbers(admin, form) == counted_afresh(admin, form)
    assert not all_ledgers().filter(counts.is_behind())


def test_a_value_that_nobody_has_any_more_is_not_kept(admin, tallied):
    ok(act(admin, "delete", tallied[1][0]))

    assert len(Tally.objects.get(key="score").counts) == 6
