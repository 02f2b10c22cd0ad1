"""Whichever plan runs, it finds what a plain Python filter finds."""

from dataclasses import replace
from datetime import datetime
from unittest import mock
from uuid import UUID

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from answers.actions.bulk import store_answers
from answers.actions.manage import delete_answer, set_status
from answers.actions.submit import checked_answer
from answers.models import Status
from answers.search import plans
from answers.search.filters import Criteria
from answers.selectors.answers import ScopedAnswers
from answers.selectors.own import own_page
from answers.storage import backfill, counts
from forms_app.fields.search_terms import PRESENCE, Filter, Operator
from forms_app.models import Form
from identity.models import ClassMember
from identity.models.roles import Module, Role
from tests.factories import field, options

TEXTS = st.text("aAß%\ud7ff\U0010ffff", min_size=1, max_size=3)
NUMBERS = st.sampled_from([-100, -1.5, -1, 0, 0.000001, 0.1, 2, 10, 999999999999999])
DAYS = st.sampled_from(["1999-12-31", "2026-01-09", "2026-10-01"])
CHOICES = st.sampled_from("abc")
SEVERAL = st.lists(CHOICES, unique=True, min_size=1)

VALUES = st.fixed_dictionaries(
    {"pick": CHOICES, "text": TEXTS, "number": NUMBERS},
    optional={"tags": SEVERAL, "day": DAYS, "on": st.booleans()},
)
ANSWERS = st.lists(
    st.tuples(
        VALUES, st.integers(0, 1), st.integers(0, 1), st.sampled_from(["pending"] * 4 + ["done", "deleted"])
    ),
    min_size=8,
    max_size=20,
)


def filters_on(key, op, **arguments):
    return st.builds(Filter, st.just(key), st.just(op), **arguments)


FILTERS = st.one_of(
    filters_on("text", Operator.PREFIX, value=st.sampled_from(["a", "s", "SS", "%", "\ud7ff", "\U0010ffff"])),
    filters_on("number", Operator.RANGE, from_=NUMBERS, to=st.none()),
    filters_on("number", Operator.RANGE, from_=st.just(-100), to=NUMBERS),
    filters_on("day", Operator.RANGE, from_=st.none(), to=DAYS),
    filters_on("$submitTime", Operator.RANGE, from_=DAYS, to=st.none()),
    filters_on("on", Operator.EQ, value=st.booleans()),
    *(filters_on(key, Operator.EQ, value=CHOICES) for key in ("pick", "tags")),
    *(filters_on(key, Operator.IN, values=SEVERAL.map(tuple)) for key in ("pick", "tags")),
    st.builds(Filter, st.sampled_from(["tags", "day", "on"]), st.sampled_from(PRESENCE)),
)


def passes(values, wanted):
    if wanted.field == "$submitTime":
        return wanted.from_ <= sent_on(values)
    if wanted.op in PRESENCE:
        return (wanted.field in values) == (wanted.op == Operator.FILLED)
    if wanted.field not in values:
        return False
    value = values[wanted.field]
    held = value if isinstance(value, list) else [value]
    if wanted.op == Operator.PREFIX:
        return value.casefold().startswith(wanted.value.casefold())
    if wanted.op == Operator.RANGE:
        return (wanted.from_ is None or wanted.from_ <= value) and (wanted.to is None or value <= wanted.to)
    return any(each in held for each in wanted.values or [wanted.value])


def sent_on(values):
    return values.get("day", "2026-01-09")


def paged(answers, size, order):
    found, cursor = [], None
    while True:
        page = answers.page(cursor, size, order)
        found += [item.answer_id for item in page.items]
        if page.next_cursor is None:
            return found
        assert len(page.items) == size
        cursor = page.next_cursor.hex


def test_every_plan_agrees_with_python(admin, person, monkeypatch):
    monkeypatch.setattr(counts, "STEP_SIZE", 3)
    choices = {"searchable": True, "options": options(*"abc")}
    uuid = admin.publish(
        field("text", searchable=True),
        field("number", "number", searchable=True),
        field("day", "date", searchable=True),
        field("on", "switch", searchable=True),
        field("pick", "radio", **choices),
        field("tags", "multiselect", **choices),
    )
    form = Form.objects.get(uuid=UUID(uuid))
    whole, narrow = people = admin.viewer, person(Role.TEACHER, Role.STUDENT, modules=[Module.DATA]).viewer

    def store(values, submitter, subject, fate):
        new = checked_answer(people[submitter], form, values, people[subject].user_id)
        noon = datetime.fromisoformat(f"{sent_on(values)}T12:00+08:00")
        [answer] = store_answers(people[submitter], form, [replace(new, time=noon)])
        if fate == "deleted":
            delete_answer(whole, answer.uuid)
        elif fate == "done":
            set_status(whole, answer.uuid, Status.DONE)
        return answer.uuid

    queries = st.tuples(
        st.sampled_from([whole, whole, narrow]),
        st.lists(FILTERS, max_size=3),
        st.sampled_from([None, None, "pending", "deleted"]),
        st.sampled_from([1, 4, 1000]),
        st.sampled_from([1, 1, 1000]),
        st.integers(1, 3),
    )

    @settings(max_examples=20)
    @given(ANSWERS, st.lists(queries, min_size=6, max_size=6))
    def check(rows, asked):
        with transaction.atomic():
            stored = {store(*row): row for row in rows[:-2]}
            backfill.advance_tallies()
            stored |= {store(*row): row for row in rows[-2:]}
            for viewer, filters, state, rare, many, size in asked:
                expected = {
                    answer: values
                    for answer, (values, submitter, subject, fate) in stored.items()
                    if (viewer is whole or submitter or subject)
                    and (fate == state if state else fate != "deleted")
                    and all(passes(values, wanted) for wanted in filters)
                }
                criteria = Criteria(filters, state if state == "pending" else None, state == "deleted")
                with mock.patch.multiple(plans, RARE=rare, MANY=many, WALK_FACTOR=1):
                    answers = ScopedAnswers.for_viewer(viewer, form).where(criteria)
                    assert paged(answers, size, "asc") == paged(answers, size, "desc")[::-1] == list(expected)
                    assert [item.answer_id for batch in answers.batches() for item in batch.items()] == list(
                        expected
                    )
                    assert sum(answers.count_by_column("$status").values()) == len(expected)
                    tags = [tag for values in expected.values() for tag in values.get("tags", [])]
                    counted = answers.count_by_term("tags")
                    assert counted == {tag: tags.count(tag) for tag in tags}
            transaction.set_rollback(True)

    check()


@pytest.fixture
def halves(admin, monkeypatch):
    """Two common filters that only every tenth answer passes, and the ids of those."""
    monkeypatch.setattr(counts, "STEP_SIZE", 3)
    for name in ("RARE", "MANY", "WALK_FACTOR"):
        monkeypatch.setattr(plans, name, 1)
    fields = (field(key, "switch", searchable=True) for key in "ab")
    form, viewer = Form.objects.get(uuid=UUID(admin.publish(*fields))), admin.viewer
    values = ({"a": number % 2 == 0, "b": number % 2 == 1 or number % 10 == 4} for number in range(50))
    stored = store_answers(
        viewer, form, [checked_answer(viewer, form, each, viewer.user_id) for each in values]
    )
    backfill.advance_tallies()
    both = Criteria([Filter(key, Operator.EQ, True) for key in "ab"])
    return ScopedAnswers.for_viewer(viewer, form).where(both), [each.uuid for each in stored[4::10]]


def test_scarce_matches_of_common_filters_are_found_in_the_bitmaps(halves):
    answers, expected = halves

    with CaptureQueriesContext(connection) as captured:
        assert paged(answers, 2, "asc") == paged(answers, 2, "desc")[::-1] == expected

    assert not any("INTERSECT" in query["sql"] for query in captured)


def test_an_answer_that_is_deleted_after_the_bitmaps_were_read_is_left_out(admin, halves):
    answers, expected = halves
    answers.page(size=1)

    for each in expected[1:3]:
        delete_answer(admin.viewer, each)

    assert paged(answers, 1, "asc") == [expected[0], *expected[3:]]


@pytest.fixture
def class_form(admin):
    pick = field("pick", "radio", searchable=True, options=options(*"abc"))
    uuid = admin.publish(pick, settings={"teachersSeeClass": True, "guardiansSee": True})
    return Form.objects.get(uuid=UUID(uuid))


def enrol(school_class, pupils):
    for pupil in pupils:
        ClassMember.objects.create(school_class=school_class.row, person=pupil.person)
    return pupils


def send(form, submitter, subject, pick="a"):
    new = checked_answer(submitter, form, {"pick": pick}, subject.id)
    return store_answers(submitter, form, [new])[0].uuid


def test_a_class_is_paged_whole_however_its_answers_are_spread(admin, person, classes, class_form):
    taught = classes.one.pupils + enrol(classes.one, [person(Role.STUDENT) for _ in range(4)])
    clerk, teacher = admin.viewer, classes.one.teacher.viewer
    rows = st.tuples(
        st.sampled_from([clerk, clerk, clerk, teacher]), st.sampled_from(taught + classes.two.pupils), CHOICES
    )

    @settings(max_examples=20)
    @given(st.lists(rows, min_size=15, max_size=30), st.integers(1, 7), SEVERAL, st.sampled_from([1, 1000]))
    def check(rows, size, picks, rare):
        with transaction.atomic(), mock.patch.object(plans, "RARE", rare):
            stored = {send(class_form, *row): row for row in rows}
            expected = [
                answer
                for answer, (submitter, subject, pick) in stored.items()
                if (submitter is teacher or subject in taught) and pick in picks
            ]
            for status in (None, "pending"):
                criteria = Criteria([Filter("pick", Operator.IN, values=tuple(picks))], status)
                answers = ScopedAnswers.for_viewer(teacher, class_form).where(criteria)
                assert paged(answers, size, "asc") == paged(answers, size, "desc")[::-1] == expected
            transaction.set_rollback(True)

    check()


def queries_of(call):
    with CaptureQueriesContext(connection) as captured:
        assert call().items
    return [query["sql"] for query in captured]


def test_a_larger_class_takes_no_more_queries(admin, person, classes, class_form):
    def queries(pupils):
        for pupil in pupils:
            send(class_form, admin.viewer, pupil)
        return queries_of(ScopedAnswers.for_viewer(classes.one.teacher.viewer, class_form).page)

    small = queries(classes.one.pupils)
    large = queries(enrol(classes.one, [person(Role.STUDENT) for _ in range(25)]))

    assert len(large) == len(small)


@pytest.mark.parametrize("reader", ["teacher", "teacher, by status", "guardian"])
def test_answers_about_several_people_are_found_by_their_index(admin, classes, class_form, reader):
    """Any other plan walks the whole form when these people have not answered lately."""
    for child in classes.children:
        send(class_form, admin.viewer, child)
    taught = ScopedAnswers.for_viewer(classes.one.teacher.viewer, class_form)
    page = {
        "teacher": taught.page,
        "teacher, by status": taught.where(Criteria(status="pending")).page,
        "guardian": lambda: own_page(classes.parent.viewer, class_form),
    }[reader]

    about_them = f"{connection.ops.quote_name('subject_id')} IN"
    [finding] = [sql for sql in queries_of(page) if about_them in sql and "ORDER BY 1 DESC" in sql]

    with connection.cursor() as cursor:
        cursor.execute(f"{connection.ops.explain_query_prefix()} {finding}")
        assert "answer_by_subject" in str(cursor.fetchall())


def test_several_classes_are_each_found_by_the_index_of_classes(admin, classes, class_form):
    sent = [send(class_form, admin.viewer, child) for child in classes.children * 2]
    both = Criteria([Filter("$subjectClass", Operator.IN, values=("一班", "二班"))])
    answers = ScopedAnswers.for_viewer(admin.viewer, class_form).where(both)

    findings = [sql for sql in queries_of(answers.page) if "ORDER BY 1 DESC" in sql]

    assert paged(answers, 3, "asc") == sent
    assert len(findings) == 2
    if connection.vendor == "sqlite":  # MySQL picks by the rows, of which there are too few here
        with connection.cursor() as cursor:
            assert "answer_by_class" in str(cursor.execute(f"EXPLAIN QUERY PLAN {findings[0]}").fetchall())
