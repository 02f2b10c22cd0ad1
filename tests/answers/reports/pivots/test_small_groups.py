"""No subtraction of an anonymous form's totals leaves the answers of fewer than five."""

from collections import Counter
from itertools import permutations, product

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from answers.models import Answer
from answers.reports.pivots.slices import Slice
from answers.reports.pivots.small_groups import in_safe_cells
from identity.models import ClassMember, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field, options

FIELDS = [
    field("mark", "number", searchable=True),
    field("sex", "radio", searchable=True, options=options("f", "m")),
]
GROUPS = ["$subjectClass", "$subjectGrade", "$target", "$targetSubject"]
SUM = {"op": "sum", "field": "mark"}


@pytest.fixture
def rated(admin, person, school):
    """A form for classes of these sizes. Each mark is another power of two, so a sum names its answers."""

    def fill(*sizes, teachers=1, asked_in_vain=0):
        form = admin.publish(
            *FIELDS, audience=["STUDENT"], settings={"anonymous": True, "oncePer": "teacher"}
        )
        staff, marks = [person(Role.TEACHER) for _ in range(teachers)], (2**n for n in range(49))
        for number, size in enumerate([*sizes, *[0] * asked_in_vain], 1):
            row = SchoolClass.objects.create(school=school, name=f"{number}班", grade=f"{number // 2}年级")
            for subject, teacher in enumerate(staff):
                ClassMember.objects.create(
                    school_class=row,
                    person=teacher.person,
                    teaches=True,
                    school_subject=f"课{(subject + number) % 2}",
                )
            for seat in range(max(size, 1)):
                pupil = person(Role.STUDENT)
                ClassMember.objects.create(school_class=row, person=pupil.person)
                for teacher in staff if size else ():
                    ok(pupil.submit(form, {"mark": next(marks), "sex": "fm"[seat >= 5]}, targetId=teacher.id))
        ok(admin.post(f"admin/forms/{form}/disable"))
        return form

    return fill


def pivot(who, form, rows, **query):
    return who.post("admin/data/pivot", formUuid=form, rows=rows, **query)


def totals(found):
    return {row["value"]: row["total"] for row in found["rows"]}


def test_a_small_class_is_null_and_in_no_total(admin, rated):
    found = ok(pivot(admin, rated(5, 1, asked_in_vain=1), "$subjectClass"))

    assert totals(found) == {"1班": 5, "2班": None, "3班": None}
    assert (found["total"], found["hidden"]) == (5, 1)


def test_the_report_minus_the_large_classes_is_not_the_small_one(admin, rated):
    found = ok(pivot(admin, rated(6, 5, 1), "$subjectClass", measure=SUM))

    assert totals(found) == {"1班": 63, "2班": None, "3班": None}
    assert (found["total"], found["count"], found["hidden"]) == (63, 6, 6)


def test_small_classes_that_hide_each_other_take_no_large_one_along(admin, rated):
    assert ok(pivot(admin, rated(5, 3, 2), "$subjectClass", measure=SUM))["total"] == 31


def test_a_class_minus_its_girls_is_not_its_one_boy(admin, rated):
    form = rated(6, 10, 10)

    found = ok(pivot(admin, form, "$subjectClass", columns="sex", measure=SUM))

    assert found["counts"] == [[None, None], [None, None], [5, 5]]


def test_a_pivot_by_a_group_takes_no_filter_and_none_names_a_pupil(admin, rated):
    form, girls = rated(5), [{"field": "sex", "op": "eq", "value": "f"}]

    for key, criteria in product(GROUPS, [{"filters": girls}, {"status": "pending"}]):
        assert pivot(admin, form, key, **criteria).json()["code"] == 2
        assert pivot(admin, form, "sex", columns=key, **criteria).json()["code"] == 2
    assert pivot(admin, form, "$subject").json()["code"] == 2
    assert ok(pivot(admin, form, "$day", filters=girls))["total"] == 5


def test_all_pivots_by_groups_together_tell_no_fewer_than_five_apart(admin, person, rated):
    """Answers that lie in just the same totals move together in any sum or difference of those totals."""
    form, counter = rated(8, 8, 8, teachers=2), person(Role.LEADER, modules=[Module.STATS])
    whole = ok(pivot(admin, form, "$status", measure=SUM))
    assert whole["count"] == 48
    groups = {}
    for answer in Answer.objects.all():
        groups.setdefault((answer.subject_class, answer.target_id), []).append(answer.id)

    def sums(who):
        yield ok(pivot(who, form, "$status", measure=SUM))["total"] or 0
        for rows, columns in [*product(GROUPS, [None]), *list(permutations(GROUPS, 2))[::2]]:
            found = ok(pivot(who, form, rows, columns=columns, measure=SUM))
            lines = (line["total"] for line in found["rows"] + found["columns"])
            yield from filter(
                None, [found["total"], *lines, *(cell for row in found["cells"] for cell in row)]
            )

    @settings(max_examples=10)
    @given(st.lists(st.sampled_from([0, 1, 2, 4, 5, 6, 8]), min_size=6, max_size=6))
    def check(sizes):
        with transaction.atomic():
            for ids, size in zip(groups.values(), sizes, strict=True):
                Answer.objects.filter(id__in=ids[size:]).update(deleted=True)
            everything, *known = sums(counter)
            alike = Counter(tuple(each >> n & 1 for each in known) for n in range(48) if everything >> n & 1)
            assert not known or min(alike.values()) >= 5
            transaction.set_rollback(True)

    check()


@given(
    st.lists(st.lists(st.sampled_from([0, 1, 3, 5, 6, 20]), min_size=3, max_size=3), min_size=2, max_size=5)
)
def test_no_row_or_column_gives_a_hidden_cell_back(grid):
    sizes = {(f"r{r}", f"c{c}"): size for r, row in enumerate(grid) for c, size in enumerate(row) if size}

    shown = {
        each.cells[0] for each in in_safe_cells([Slice((cell,), 1, n) for cell, n in sizes.items()], [], 1)
    }

    assert all(sizes[cell] >= 5 for cell in shown)
    for line in {name for cell in shown for name in cell}:
        hidden = [size for cell, size in sizes.items() if line in cell and cell not in shown]
        assert not hidden or (len(hidden) > 1 and sum(hidden) >= 5)
    assert shown == set(sizes) or min(sizes.values()) < 5


def test_a_grade_minus_its_other_class_is_not_a_small_cell(admin, rated):
    """One boy in a grade and four in another add up to five, but each grade's boys are known."""
    form = rated(0, 6, 10, 9, 10)

    grades, classes = (
        ok(pivot(admin, form, key, columns="sex")) for key in ("$subjectGrade", "$subjectClass")
    )

    assert grades["counts"] == [[10, 6], [10, 9]]
    assert [boys for _girls, boys in classes["counts"]] == [None] * 5
