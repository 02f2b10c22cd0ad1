import pytest

from tests.callers import faults, ids, ok, refusal
from tests.factories import field


@pytest.fixture
def form(admin, app):
    form = admin.publish(field("note"), field("proof", "upload"), code="leave")
    ok(admin.grant(form, app))
    return form


def test_a_schema_is_the_one_that_people_fill_and_old_versions_stay(admin, student, school, app, form):
    first = ok(app.get("schema", schId=school.id, uuid=form))
    admin.republish(form, field("reason"))

    current = ok(app.get("schema", schId=school.id, code="leave"))

    assert (current["formUuid"], current["version"]) == (form, 2)
    assert current["groups"] == ok(student.get("resolve", formUuid=form))["groups"]
    assert ok(app.get("schema", schId=school.id, uuid=form, version=1)) == first


def test_a_closed_school_form_still_shadows_a_readable_platform_form(admin, super_admin, school, app):
    shared = super_admin.publish(school=0, code="trip")
    ok(admin.grant(shared, app))
    assert ok(app.get("schema", schId=school.id, code="trip"))["formUuid"] == shared

    admin.publish(code="trip")

    assert refusal(app.get("schema", schId=school.id, code="trip"))[0] == 404
    assert ok(app.get("schema", schId=school.id, uuid=shared))["formUuid"] == shared


def test_a_schema_is_named_in_exactly_one_way(school, app, form):
    for names in ({}, {"uuid": form, "code": "leave"}):
        assert faults(app.get("schema", schId=school.id, **names)).keys() == {"uuid"}


def test_an_answer_comes_with_its_pinned_schema_even_from_a_disabled_form(admin, student, school, app, form):
    answer = student.answer(form, note="𠮷田")
    admin.republish(form, field("reason"))
    ok(admin.post(f"admin/forms/{form}/disable"))

    detail = ok(app.get("answer", schId=school.id, answerId=answer))

    assert detail["values"] == {"note": "𠮷田"}
    assert detail["schemaRef"] == {"formUuid": form, "appCode": "form-center", "code": "leave", "version": 1}
    assert [each["key"] for each in detail["groups"][0]["fields"]] == ["note", "proof"]


def test_answers_are_paged_oldest_first(student, school, app, form):
    answers = [student.answer(form, note=str(number)) for number in range(3)]

    first = ok(app.get("answers", schId=school.id, form_uuid=form, size=2))
    last = ok(app.get("answers", schId=school.id, form_uuid=form, size=2, cursor=first["nextCursor"]))

    assert (ids(first["items"]), ids(last["items"]), last["nextCursor"]) == (answers[:2], answers[2:], None)


def test_a_platform_form_shows_one_school_at_a_time(super_admin, admin, other_admin, school, app):
    form = super_admin.publish(school=0)
    ours, theirs = admin.answer(form, note="x"), other_admin.answer(form, note="y")
    ok(admin.grant(form, app))

    for path in ("answers", "changes"):
        assert ids(ok(app.get(path, schId=school.id, form_uuid=form))["items"]) == [ours]
    assert refusal(app.get("answers", schId=school.id, form_uuid=form, cursor=theirs))[2] == "bad_cursor"


def test_a_file_is_given_only_through_the_answer_that_holds_it(student, school, app, form):
    proof, loose = student.upload("假条.txt", b"held"), student.upload("other.txt", b"loose")
    holder, other = student.answer(form, proof=[proof]), student.answer(form, note="x")

    def fetch(answer, file):
        return app.get("file", schId=school.id, answerId=answer, fileId=file["id"])

    assert b"".join(fetch(holder, proof).streaming_content) == b"held"
    assert refusal(fetch(other, proof)) == refusal(fetch(holder, loose)) == (404, 2, "file_not_found")
