import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.export import printing
from identity.models import AuditEntry
from identity.models.roles import Role
from tests.callers import ids, ok, refusal
from tests.factories import field
from tests.notifications.families import seat

PRINT = "admin/data/print"


def printed(caller, form, **query):
    return ok(caller.post(PRINT, formUuid=form, **query))["items"]


def logged(action="answers.printed"):
    return [(entry.school_id, entry.detail) for entry in AuditEntry.objects.filter(action=action)]


@pytest.fixture
def pupil(person):
    def make(number, **details):
        made = person(Role.STUDENT, **details)
        made.person.memberships.update(number=number)
        return made

    return make


def test_pages_come_by_class_and_then_number(admin, pupil, form):
    tenth, second, third_year, other = pupil("10"), pupil("2"), pupil("1"), pupil("3")
    seat("高二(2)班", tenth, second)
    seat("高三(1)班", third_year)
    seat("高二(10)班", other)
    for each in (admin, third_year, other, tenth, second):
        each.answer(form)

    order = [item["subjectId"] for item in printed(admin, form)]

    assert order == [each.id for each in (second, tenth, other, third_year, admin)]
    assert logged() == [(admin.school_id, {"count": 5, "filteredBy": [], "status": None})]


def test_it_takes_the_chosen_or_the_matching_answers_in_scope(admin, classes):
    form = admin.publish(field("note", searchable=True), settings={"teachersSeeClass": True})
    first, second, others = (
        each.answer(form, note=f"{each.id}.") for each in [*classes.one.pupils, classes.two.pupils[0]]
    )
    teacher, note = (
        classes.one.teacher,
        {"field": "note", "op": "prefix", "value": f"{classes.one.pupils[1].id}."},
    )

    assert set(ids(printed(teacher, form))) == {first, second}
    assert ids(printed(teacher, form, filters=[note])) == [second]
    assert ids(printed(teacher, form, answerIds=[first, first])) == [first]
    assert printed(teacher, form, status="done") == []
    ok(admin.post("admin/data/delete", answerId=second))
    for lacking in (others, second, "0" * 32):
        assert (
            refusal(teacher.post(PRINT, formUuid=form, answerIds=[first, lacking]))[2] == "answer_not_found"
        )
    assert len(logged()) == 3


def test_sensitive_values_are_masked_unless_revealed_and_too_many_are_refused(admin, student, monkeypatch):
    form = admin.publish(field("health", sensitive=True))
    student.answer(form, health="哮喘")
    monkeypatch.setattr(printing, "MAX_PRINTED", 1)

    [masked], [shown] = printed(admin, form), printed(admin, form, reveal=True)
    student.answer(form)

    assert (masked["masked"], shown["values"]) == (["health"], {"health": "哮喘"})
    assert "哮喘" not in str(masked)
    assert refusal(admin.post(PRINT, formUuid=form, reveal=True))[2] == "too_many_to_print"
    assert (len(logged()), len(logged("sensitive.revealed"))) == (2, 1)


def test_anonymous_answers_come_by_number_and_show_no_class(admin, classes):
    form = admin.publish(settings={"anonymous": True})
    for each in [*classes.two.pupils, *classes.one.pupils, classes.two.pupils[0]]:
        each.answer(form)

    items = printed(admin, form)

    assert ids(items) == ids(admin.rows(form))
    assert {(item["subjectId"], item["subjectClass"], item["subjectNumber"]) for item in items} == {
        (None,) * 3
    }


def test_several_schools_come_one_after_another_and_each_has_it_in_its_log(super_admin, pupil, other_school):
    form = super_admin.publish(school=0)
    ours, theirs = pupil("9"), pupil("1", school=other_school)
    seat("九班", ours)
    seat("一班", theirs)
    for each in (theirs, ours):
        each.answer(form)

    items = ok(super_admin.post(f"{PRINT}?schId=0", formUuid=form))["items"]

    schools = sorted([(ours.school_id, "9"), (theirs.school_id, "1")])
    assert [(item["schId"], item["subjectNumber"]) for item in items] == schools
    assert {school for school, _detail in logged()} == {ours.school_id, theirs.school_id}


def test_more_answers_take_no_more_queries(admin, classes, form):
    def queries_after(pupils):
        for each in pupils:
            each.answer(form)
        printed(admin, form)
        with CaptureQueriesContext(connection) as queries:
            printed(admin, form)
        return len(queries)

    assert queries_after(classes.one.pupils) == queries_after(classes.two.pupils * 2)
