"""Every pivot is what a plain Python count of the listed answers gives, in every scope."""

from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from uuid import UUID

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from answers.actions.bulk import store_answers
from answers.actions.manage import delete_answer, edit_answer, set_status
from answers.actions.submit import checked_answer
from answers.models import Status
from answers.storage import backfill, counts
from forms_app.models import Form
from identity.models import ClassMember, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field, options

CHOICES = st.sampled_from("aAb")
DAYS = st.sampled_from(["2026-01-09", "2026-10-01"])
VALUES = st.fixed_dictionaries(
    {},
    optional={
        "pick": CHOICES,
        "tags": st.lists(CHOICES, unique=True),
        "more": st.lists(CHOICES, unique=True, min_size=1),
        "stars": st.integers(1, 3),
        "on": st.booleans(),
        "date": DAYS,
        "mark": st.sampled_from([-100, -1.5, 0, 0.000001, 0.1, 0.2, 37.3]),
    },
)
FATES = st.sampled_from(["pending"] * 4 + ["done", "rejected", "deleted", "edited"])
ROWS = st.lists(st.tuples(VALUES, st.integers(0, 2), st.integers(0, 4), DAYS, FATES), min_size=8, max_size=16)
KEYS = [
    "pick",
    "tags",
    "more",
    "stars",
    "on",
    "date",
    "$subjectGrade",
    "$subject",
    "$day",
    "$status",
    "$school",
]
SIDES = st.one_of(
    st.lists(st.sampled_from([*KEYS, "$subjectClass"]), min_size=1, max_size=2, unique=True),
    st.sampled_from(KEYS).flatmap(lambda key: st.permutations([key, "$subjectClass"])),
    st.just(["$subjectClass"]),
)
MEASURES = st.one_of(
    st.none(),
    st.fixed_dictionaries(
        {
            "op": st.sampled_from(["count", "sum", "mean", "min", "max"]),
            "field": st.sampled_from(["mark", "stars"]),
        }
    ),
)
NOT_REJECTED = {"field": "$status", "op": "in", "values": ["pending", "processing", "done"]}
CRITERIA = st.sampled_from(
    [
        ({}, lambda answer: True),
        ({"filters": [NOT_REJECTED]}, lambda answer: answer["$status"] != "rejected"),
        ({"status": "pending"}, lambda answer: answer["$status"] == "pending"),
        (
            {"filters": [{"field": "tags", "op": "eq", "value": "a"}]},
            lambda answer: "a" in answer.get("tags", []),
        ),
        (
            {"filters": [{"field": "$subjectClass", "op": "eq", "value": "一班"}]},
            lambda answer: answer["$subjectClass"] == "一班",
        ),
    ]
)


def values_of(answer, key):
    value = answer.get(key)
    return (value or [None]) if isinstance(value, list) else [value]


def measured(answers, measure):
    """The number and the count that a cell or a total of these answers must have."""
    if not answers:
        return None, None
    if not measure:
        return len(answers), len(answers)
    numbers = [Fraction(str(each[measure["field"]])) for each in answers if measure["field"] in each]
    if measure["op"] == "count" or not numbers:
        return len(numbers) if measure["op"] == "count" else None, len(numbers)
    results = {
        "sum": sum(numbers),
        "mean": sum(numbers) / len(numbers),
        "min": min(numbers),
        "max": max(numbers),
    }
    return float(round(results[measure["op"]], 6)), len(numbers)


def assert_agrees(pivot, answers, sides, measure):
    def under(some, key, heading):
        return [each for each in some if heading["value"] in values_of(each, key)]

    for name, key in zip(("rows", "columns"), sides, strict=False):
        listed = [line["value"] for line in pivot[name]]
        assert len(listed) == len(set(listed))
        assert set(listed) >= {value for each in answers for value in values_of(each, key)}
        assert None not in listed[:-1]
        for line in pivot[name]:
            assert (line["total"], line["count"]) == measured(under(answers, key, line), measure)
    assert [list(zip(*line, strict=True)) for line in zip(pivot["cells"], pivot["counts"], strict=True)] == [
        [
            measured(under(under(answers, sides[0], row), sides[-1], column), measure)
            for column in pivot["columns"]
        ]
        for row in pivot["rows"]
    ]
    if answers:
        assert (pivot["total"], pivot["count"]) == measured(answers, measure)


@pytest.mark.parametrize("step_size", [3, 2000], ids=["with tallies", "without"])
def test_a_pivot_agrees_with_python(admin, person, classes, school, monkeypatch, step_size):
    monkeypatch.setattr(counts, "STEP_SIZE", step_size)
    SchoolClass.objects.filter(name="一班").update(grade="一年级")
    choices = {"searchable": True, "options": options(*"aAb")}
    clerk, teacher, guest = (
        person(Role.TEACHER, modules=[Module.DATA]),
        classes.one.teacher,
        person(Role.TEACHER),
    )
    pupil = person(Role.STUDENT, modules=[Module.DATA])
    ClassMember.objects.create(school_class=classes.two.row, person=pupil.person)
    uuid = admin.publish(
        field("pick", "radio", **choices),
        field("tags", "multiselect", **choices),
        field("more", "multiselect", **choices),
        field("stars", "rating", searchable=True),
        field("on", "switch", searchable=True),
        field("date", "date", searchable=True),
        field("mark", "number", searchable=True),
        settings={"teachersSeeClass": True},
        shares=[{"userId": guest.id, "access": "read"}],
    )
    form = Form.objects.get(uuid=UUID(uuid))
    submitters = [each.viewer for each in (admin, clerk, teacher)]
    subjects = [
        *((each.id, "一班", "一年级") for each in classes.one.pupils),
        *((each.id, "二班", None) for each in (pupil, classes.two.pupils[0])),
        (person(Role.STUDENT).id, None, None),
    ]
    readers = {
        "admin": (admin, lambda answer: True),
        "share": (guest, lambda answer: True),
        "clerk": (clerk, lambda answer: answer["by"] == clerk.id),
        "teacher": (teacher, lambda answer: answer["by"] == teacher.id or answer["$subjectClass"] == "一班"),
        "pupil": (pupil, lambda answer: answer["$subject"] == pupil.id),
    }

    def store(values, submitter, subject, day):
        about, by = subjects[subject], submitters[submitter]
        new = replace(
            checked_answer(by, form, values, about[0]), time=datetime.fromisoformat(f"{day}T07:00+08:00")
        )
        known = dict(zip(("$subject", "$subjectClass", "$subjectGrade"), about, strict=True))
        return store_answers(by, form, [new])[0].uuid, known | {
            "by": by.user_id,
            "$day": day,
            "$school": school.id,
        }

    def live_answers(rows):
        stored = [store(*row[:-1]) for row in rows[:-2]]
        backfill.advance_tallies()
        stored += (store(*row[:-1]) for row in rows[-2:])
        for (answer_id, known), (values, *_, fate) in zip(stored, rows, strict=True):
            if fate == "deleted":
                delete_answer(submitters[0], answer_id)
                continue
            if fate == "edited":
                values = rows[0][0]
                edit_answer(submitters[0], answer_id, values)
            elif fate != "pending":
                set_status(submitters[0], answer_id, Status(fate))
            yield values | known | {"$status": "pending" if fate == "edited" else fate}

    @settings(max_examples=6)
    @given(ROWS, st.lists(st.tuples(SIDES, MEASURES, CRITERIA), min_size=6, max_size=6))
    def check(rows, queries):
        with transaction.atomic():
            answers = list(live_answers(rows))
            for sides, measure, (criteria, passes) in queries:
                query = dict(zip(("rows", "columns"), sides, strict=False), measure=measure, **criteria)
                for who, sees in readers.values():
                    pivot = ok(who.post("admin/data/pivot", formUuid=uuid, **query))
                    assert_agrees(
                        pivot, [each for each in answers if sees(each) and passes(each)], sides, measure
                    )
            transaction.set_rollback(True)

    check()
