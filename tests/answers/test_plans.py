"""Whichever plan runs, it finds what a plain Python filter finds."""

from dataclasses import replace
from datetime import datetime
from unittest import mock
from uuid import UUID

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import plans
from answers.actions.manage import delete_answer, set_status
from answers.actions.submit import checked_answer, store_answers
from answers.criteria import Criteria
from answers.models import Status
from answers.scoped import ScopedAnswers
from forms_app.fields.terms import Filter, Operator
from forms_app.models import Form
from forms_app.schema import schema_of
from identity.roles import Module, Role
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
)


def passes(values, wanted):
    if wanted.field == "$submitTime":
        return wanted.from_ <= sent_on(values)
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


def test_every_plan_agrees_with_python(admin, person):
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
        st.integers(1, 3),
    )

    @settings(max_examples=20)
    @given(ANSWERS, st.lists(queries, min_size=6, max_size=6))
    def check(rows, asked):
        with transaction.atomic():
            stored = {store(*row): row for row in rows}
            for viewer, filters, state, rare, size in asked:
                expected = {
                    answer: values
                    for answer, (values, submitter, subject, fate) in stored.items()
                    if (viewer is whole or submitter or subject)
                    and (fate == state if state else fate != "deleted")
                    and all(passes(values, wanted) for wanted in filters)
                }
                criteria = Criteria(filters, state if state == "pending" else None, state == "deleted")
                with mock.patch.multiple(plans, RARE=rare, WALK_FACTOR=1):
                    answers = ScopedAnswers.for_viewer(viewer, form).where(criteria)
                    assert paged(answers, size, "asc") == paged(answers, size, "desc")[::-1] == list(expected)
                    assert [item.answer_id for batch in answers.batches() for item in batch] == list(expected)
                    assert sum(answers.count_by_column("$status").values()) == len(expected)
                    tags = [tag for values in expected.values() for tag in values.get("tags", [])]
                    counted = answers.count_by_term(schema_of(form).fields["tags"])
                    assert counted == {tag: tags.count(tag) for tag in tags}
            transaction.set_rollback(True)

    check()
