"""Counts from bitmaps are those of a plain Python count, in every scope and after every kind of change."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from random import Random
from uuid import UUID

import pytest
from django.core.management import CommandError
from django.db import connection
from django.db.models import Q
from pyroaring import BitMap

from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from answers.models import Answer, IndexEntry, Ledger, Tally, TallyBlock
from answers.search.filters import Criteria
from answers.selectors.answers import ScopedAnswers
from answers.storage import backfill, counts
from answers.storage.bitmaps import blocks, matches
from answers.storage.ledger import locked_answer
from backups.archive.tables import Table
from forms_app.fields.search_terms import Filter, Operator
from forms_app.models import Form
from identity.models.roles import Module, Role
from tests.answers.wire import act, between, eq, stats
from tests.callers import ok
from tests.factories import field, options
from tests.privacy.traces import erase, run

pytestmark = pytest.mark.django_db(transaction=True)

FIELDS = [
    field("note", searchable=True),
    field("score", "number", searchable=True),
    field("pick", "radio", searchable=True, options=options("a", "A", "b")),
    field("tags", "multiselect", searchable=True, options=options("a", "A", "b")),
]
DAYS = ["2026-01-09", "2026-01-10", "2026-10-01"]
EQ, IN, RANGE = Operator.EQ, Operator.IN, Operator.RANGE
FILTERS = [
    (Filter("pick", EQ, "a"), lambda row: row.values.get("pick") == "a"),
    (Filter("pick", Operator.EMPTY), lambda row: "pick" not in row.values),
    (Filter("tags", IN, values=("A", "b")), lambda row: {"A", "b"} & set(row.values.get("tags", ()))),
    (Filter("tags", Operator.FILLED), lambda row: row.values.get("tags")),
    (Filter("score", RANGE, from_=-1, to=1), lambda row: -1 <= row.values.get("score", 9) <= 1),
    (Filter("score", RANGE, to=0), lambda row: row.values.get("score", 9) <= 0),
    (Filter("note", Operator.PREFIX, "x"), lambda row: row.values.get("note") in ("x", "X")),
    (Filter("$subjectClass", EQ, "一班"), lambda row: row.subject_class == "一班"),
    (Filter("$subjectClass", Operator.FILLED), lambda row: row.subject_class),
    (Filter("$subjectClass", Operator.EMPTY), lambda row: not row.subject_class),
    (Filter("$subjectId", Operator.FILLED), lambda row: row.subject_id),
    (Filter("$submitTime", RANGE, from_=DAYS[1]), lambda row: str(row.submitted_on) >= DAYS[1]),
    (Filter("$submitTime", RANGE, from_=DAYS[0], to=DAYS[0]), lambda row: str(row.submitted_on) == DAYS[0]),
    (Filter("$status", IN, values=("pending", "done")), lambda row: row.status in ("pending", "done")),
    (Filter("$reviewState", EQ, "none"), lambda row: True),
    (Filter("$answerNo", EQ, "3"), lambda row: row.position == 3),
]
TERMS = {
    "$status": lambda row: [row.status],
    "$day": lambda row: [str(row.submitted_on)],
    "$subjectClass": lambda row: [row.subject_class],
    "pick": lambda row: [row.values["pick"]] if "pick" in row.values else [],
    "tags": lambda row: sorted(row.values.get("tags", ())),
    "late": lambda row: [row.values["late"]],
}


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(counts, "STEP_SIZE", 3)
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 8)


def random_values(random):
    given = {
        "note": random.choice("xXy"),
        "score": random.randint(-2, 2),
        "pick": random.choice("aAb"),
        "tags": random.sample("aAb", random.randint(1, 3)),
    }
    return {key: given[key] for key in given if random.randrange(5)} | {"late": random.choice("ab")}


def assert_agrees(answers, rows, keys, random):
    assert answers.count_by_each(keys) == {
        key: Counter(term for row in rows for term in TERMS[key](row)) for key in keys
    }
    sides, found = random.sample(keys, 2), Counter()
    for combination, count in answers.count_combinations(sides):
        found[combination] += count
    assert found == Counter(tuple(tuple(filter(None, TERMS[key](row))) for key in sides) for row in rows)


@pytest.mark.parametrize("seed", range(2))
def test_counts_agree_with_python_through_every_kind_of_change(admin, person, classes, seed):
    random, late = Random(seed), field("late", "radio", options=options("a", "b"))
    uuid = admin.publish(*FIELDS, late, settings={"teachersSeeClass": True})
    clerk, leaver = (person(Role.TEACHER, modules=[Module.DATA]) for _ in range(2))
    teacher, taught = classes.one.teacher, [each.id for each in classes.one.pupils]
    subjects, senders = (
        [person(Role.STUDENT), *classes.one.pupils, *classes.two.pupils],
        [admin, clerk, teacher],
    )
    senders.append(leaver)
    readers = [
        (admin, lambda row: True),
        (clerk, lambda row: row.submitter_id == clerk.id),
        (teacher, lambda row: row.submitter_id == teacher.id or row.subject_id in taught),
    ]
    keys, stored = [key for key in TERMS if key != "late"], []

    for step in range(70):
        form = Form.objects.get(uuid=UUID(uuid))
        kind = random.choice(["add", "add", "edit", "status", "delete", "restore"]) if stored else "add"
        if kind == "add":
            by, time = random.choice(senders).viewer, f"{random.choice(DAYS)}T07:00+08:00"
            new = [checked_answer(by, form, random_values(random), random.choice(subjects).id) for _ in "12"]
            stored += store_answers(
                by, form, [replace(each, time=datetime.fromisoformat(time)) for each in new]
            )
        else:
            more = {
                "edit": {"values": random_values(random)},
                "status": {"status": random.choice(["done", "rejected"])},
            }
            act(admin, kind, random.choice(stored).uuid.hex, **more.get(kind, {}))
        if step == 30:
            admin.republish(uuid, *FIELDS, late | {"searchable": True})
            keys.append("late")
        if step in (45, 55):
            erase((senders if step == 45 else subjects).pop())
        if step % 9 == 0:
            backfill.advance_tallies()
        form, live = Form.objects.get(uuid=UUID(uuid)), list(Answer.objects.filter(deleted=False))
        for reader, sees in readers:
            chosen = random.sample(FILTERS, random.randrange(3))
            answers = ScopedAnswers.for_viewer(reader.viewer, form).where(
                Criteria([each for each, _ in chosen])
            )
            rows = [row for row in live if sees(row) and all(passes(row) for _, passes in chosen)]
            assert_agrees(answers, rows, keys, random)

    assert TallyBlock.objects.filter(number__gt=2).exists()
    assert not any(
        str(leaver.id) in each.sizes for each in TallyBlock.objects.filter(tally__key="$submitter")
    )
    run("backfill_index", "--check")


@pytest.mark.parametrize("pair_cost", [0, 10**6], ids=["intersected", "answer by answer"])
def test_both_ways_of_crossing_agree_with_python(monkeypatch, pair_cost):
    monkeypatch.setattr(matches, "PAIR_COST", pair_cost)
    random = Random(1)
    for _ in range(50):
        mosts = random.choices([1, 1, 3], k=random.randint(1, 3))
        rows = [[sorted(random.sample("abc", random.randint(0, most))) for most in mosts] for _ in range(30)]
        by_key = [
            {term: BitMap(at for at, row in enumerate(rows) if term in row[key]) for term in "cab"}
            for key in range(len(mosts))
        ]
        chosen = BitMap(random.sample(range(30), random.randrange(30)))

        assert matches.crossed(chosen, by_key) == Counter(tuple(map(tuple, rows[at])) for at in chosen)


@pytest.fixture
def tallied(admin, classes):
    form = admin.publish(*FIELDS, settings={"teachersSeeClass": True})
    for score, pupil in enumerate([*classes.one.pupils, *classes.two.pupils] * 3):
        pupil.answer(form, score=score, pick="ab"[score % 2])
    backfill.advance_tallies()
    return form


def picks(who, form, *filters):
    return [each["count"] for each in stats(who, form, field="pick", filters=filters, fresh=True)["byField"]]


def test_the_usual_filters_and_a_teachers_scope_read_no_tallied_answer(admin, classes, tallied):
    IndexEntry.objects.all().delete()

    assert picks(admin, tallied, between("score", 0, 2)) == [2, 0, 1]
    assert picks(admin, tallied, eq("$subjectClass", "二班")) == [3, 0, 3]
    assert picks(admin, tallied, between("$submitTime", "2020-01-01", None)) == [6, 0, 6]
    assert picks(classes.one.teacher, tallied) == [3, 0, 3]


@pytest.mark.parametrize("key", ["pick", "$subject", "$status"])
def test_a_tally_that_lags_far_is_not_used(classes, tallied, monkeypatch, key):
    monkeypatch.setattr(matches, "MAX_LAG", 2)
    Tally.objects.filter(key=key).delete()
    counts.advance(Ledger.objects.get())

    assert picks(classes.one.teacher, tallied) == [3, 0, 3]


def test_a_key_with_too_many_terms_loses_its_bitmaps(admin, tallied, monkeypatch):
    monkeypatch.setattr(counts, "MAX_TERMS", 12)
    for score in range(20, 23):
        admin.answer(tallied, score=score, pick="A")

    backfill.advance_tallies()

    assert not TallyBlock.objects.filter(tally__key="score").exists()
    assert picks(admin, tallied, between("score", 11, 20)) == [0, 1, 1]
    assert len(stats(admin, tallied, field="score", filters=[eq("pick", "a")])["byField"]) == 6


def test_an_answer_may_change_twice_under_one_lock(admin, tallied):
    with locked_answer(Answer.objects.get(position=1)) as (ledger, answer):
        ledger.edit(answer, {"pick": "b", "score": 0}, [], admin.id)
        ledger.edit(answer, {"pick": "A", "score": 0}, [], admin.id)

    assert picks(admin, tallied, between("score", 0, 0)) == [0, 1, 0]
    run("backfill_index", "--check")


@pytest.mark.parametrize(
    "condition",
    [Q(subject__gt=1), Q(subject__range=(1, 10)), Q(remark=""), Q(subject__in=Answer.objects.values("id"))],
)
def test_a_condition_that_bitmaps_do_not_know_is_left_to_sql(tallied, condition):
    assert matches.find_matches(Ledger.objects.get(), Q(status="pending") & ~condition, [], []) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda rows: rows.delete(),
        lambda rows: rows.update(sizes={}),
        lambda rows: rows.update(bitmaps=b""),
        lambda rows: rows.update(bitmaps=b"x" * 100),
    ],
)
def test_the_command_finds_and_mends_a_wrong_block(admin, tallied, damage):
    damage(TallyBlock.objects.filter(tally__key="pick", number=1))

    with pytest.raises(CommandError):
        run("backfill_index", "--check")
    run("backfill_index")

    assert picks(admin, tallied, eq("pick", "b")) == [0, 0, 6]
    run("backfill_index", "--check")


def test_a_scope_is_not_read_from_bitmaps_that_lack_a_block(classes, tallied):
    TallyBlock.objects.filter(tally__key="$subject", number=1).delete()

    assert picks(classes.one.teacher, tallied) == [3, 0, 3]


def test_the_check_locks_for_no_more_than_a_block_when_the_worker_advances(admin, tallied, monkeypatch):
    read, under_lock = blocks.read_afresh, []

    def worker_first(ledger, keys, positions):
        if connection.in_atomic_block:
            under_lock.append(keys)
        elif ledger.last_position == Ledger.objects.get().last_position:
            admin.answer(tallied, score=1, pick="a")
            counts.advance(Ledger.objects.get())
        return read(ledger, keys, positions)

    monkeypatch.setattr(blocks, "read_afresh", worker_first)

    assert backfill.verify_tallies(Ledger.objects.get(), repair=False) == 0
    assert len(under_lock) <= 1


@pytest.mark.parametrize("is_tallied", [True, False], ids=["tallied", "after the tallies"])
@pytest.mark.parametrize(
    ("action", "more", "left"),
    [("delete", {}, 1), ("status", {"status": "done"}, 2), ("edit", {"values": {"pick": "b"}}, 2)],
)
def test_a_change_between_filtering_and_counting_gives_no_count_outside_the_filter(
    admin, tallied, is_tallied, action, more, left
):
    changed, _ = (admin.answer(tallied, pick="A") for _ in range(2))
    if is_tallied:
        counts.advance(Ledger.objects.get())
    answers = ScopedAnswers.for_viewer(admin.viewer, Form.objects.get()).where(
        Criteria([Filter("pick", EQ, "A")], status="pending")
    )
    assert answers.count_by_column("$status") == {"pending": 2}

    ok(act(admin, action, changed, **more))

    day = str(Answer.objects.latest("id").submitted_on)
    assert dict(answers.count_combinations(["$day", "$status", "pick"])) == {
        ((day,), ("pending",), ("A",)): left
    }


def test_a_backup_keeps_every_byte_of_a_block(tallied):
    TallyBlock.objects.filter(number=0).update(bitmaps=bytes(range(256)))
    table, rows = Table(TallyBlock), TallyBlock.objects.order_by("id").values_list("sizes", "bitmaps")
    before, dumped = repr(list(rows.all())), list(table.chunks())
    TallyBlock.objects.all().delete()

    for _, chunk in dumped:
        table.load(list(table.fields), chunk)

    assert repr(list(rows.all())) == before
