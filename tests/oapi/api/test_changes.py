from threading import Event

import pytest

from identity.models.roles import Module, Role
from tests.callers import at_once, ok


@pytest.fixture
def form(admin, app):
    form = admin.publish()
    ok(admin.grant(form, app))
    return form


@pytest.fixture
def feed(school, app, form):
    return lambda **position: ok(app.get("changes", schId=school.id, form_uuid=form, **position))


def test_every_kind_of_change_is_numbered_and_carries_the_answer_as_it_is_now(
    admin, student, school, form, feed
):
    answer = student.answer(form, note="前")
    ok(admin.post("admin/data/edit", answerId=answer, values={"note": "后"}))
    ok(admin.post("admin/data/status", answerId=answer, status="done"))
    ok(admin.post("admin/data/delete", answerId=answer))
    assert [event["answer"] for event in feed()["items"]] == [None] * 4
    ok(admin.post("admin/data/restore", answerId=answer))

    events = feed()["items"]

    kinds = ["submitted", "edited", "status_changed", "deleted", "restored"]
    assert [(each["seq"], each["type"]) for each in events] == list(
        enumerate([f"answer.{k}" for k in kinds], 1)
    )
    assert {(each["schId"], each["formUuid"], each["answerId"]) for each in events} == {
        (school.id, form, answer)
    }
    assert {each["answer"]["values"]["note"] for each in events} == {"后"}
    assert len({each["eventId"] for each in events}) == 5


def test_next_is_where_to_go_on_even_at_the_end(student, form, feed):
    assert feed() == {"items": [], "next": 0, "more": False}
    for _ in range(3):
        student.answer(form, note="x")

    pages = [feed(after=after, size=2) for after in (0, 2, 3)]

    assert [(len(page["items"]), page["next"], page["more"]) for page in pages] == [
        (2, 2, True),
        (1, 3, False),
        (0, 3, False),
    ]


@pytest.mark.django_db(transaction=True)
def test_a_reader_beside_eight_writers_ends_with_exactly_the_stored_answers(person, admin, form, feed):
    writers = {person(Role.SCHOOL_ADMIN, modules=[Module.DATA]): Event() for _ in range(8)}

    def write(writer):
        try:
            for number in range(6):
                answer = writer.answer(form, note=str(number))
                if number % 3 == 1:
                    ok(writer.post("admin/data/edit", answerId=answer, values={"note": "改"}))
                elif number % 3 == 2:
                    ok(writer.post("admin/data/delete", answerId=answer))
        finally:
            writers[writer].set()

    def follow():
        events, after = [], 0
        while True:
            finished = all(done.is_set() for done in writers.values())
            page = feed(after=after, size=7)
            events, after = events + page["items"], page["next"]
            if finished and not page["more"]:
                return events

    events, *_ = at_once(follow, *[lambda each=each: write(each) for each in writers])

    copy = {event["answerId"]: event["answer"] for event in events}
    assert [event["seq"] for event in events] == list(range(1, 81))
    assert {key: item["values"] for key, item in copy.items() if item} == {
        item["answerId"]: item["values"] for item in admin.rows(form)
    }
