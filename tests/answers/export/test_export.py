import json
from urllib.parse import unquote, urlencode

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from answers.selectors.bulk import batches
from identity.models import AuditEntry
from identity.models.roles import Module, Role
from tests.answers.export.downloads import download, exported, exported_csv, records
from tests.callers import faults, ids, ok, refusal
from tests.factories import field
from tests.spreadsheets.readers import by_calamine

BY_NAME = {"field": "name", "op": "prefix", "value": "王"}


@pytest.fixture
def form(admin):
    return admin.publish(field("name", searchable=True), name="报名/表")


@pytest.fixture
def batches_of_two(monkeypatch):
    monkeypatch.setattr("answers.selectors.bulk.batches.BATCH_SIZE", 2)


def answer_ids(rows):
    return [row["答卷ID"] for row in rows]


@pytest.mark.usefixtures("batches_of_two")
@pytest.mark.parametrize("query", [{}, {"filters": [BY_NAME]}, {"filters": [BY_NAME], "status": "done"}])
def test_it_holds_the_rows_of_the_list_for_each_person(admin, teacher, student, form, query):
    answers = [who.answer(form, name=name) for name in ("王一", "李二", "王三") for who in (student, teacher)]
    ok(admin.post("admin/data/delete", answerId=answers[0]))
    ok(admin.post("admin/data/status", answerId=answers[-1], status="done"))

    for who in (admin, teacher):
        listed = ids(who.rows(form, **query))
        assert listed
        assert answer_ids(exported(who, form, **query)) == listed
        assert answer_ids(records(exported_csv(who, form, **query))) == listed


@pytest.mark.usefixtures("batches_of_two")
def test_it_streams_the_answers_that_existed_when_it_began(admin, student, form):
    before = [student.answer(form) for _ in range(3)]

    with CaptureQueriesContext(connection) as queries:
        chunks = iter(admin.post("admin/data/export", formUuid=form))
        first = next(chunks)
    assert first.startswith(b"PK")
    assert not [query for query in queries if "answers_answer" in query["sql"] and "values" in query["sql"]]
    student.answer(form)

    assert answer_ids(records(by_calamine(first + b"".join(chunks))["报名 表"])) == before


def test_the_queries_do_not_grow_with_the_rows_of_a_batch(admin, person, form):
    def queries():
        with CaptureQueriesContext(connection) as made:
            download(admin, formUuid=form, columns=["$subject", "$subjectClass", "$school", "name"])
        return len(made)

    person(Role.STUDENT).answer(form)
    queries()
    for_one = queries()
    for _ in range(5):
        person(Role.STUDENT).answer(form)

    assert queries() == for_one


def test_the_file_is_named_after_the_form(admin, form):
    reply = admin.post("admin/data/export", formUuid=form, format="csv")

    assert reply["Content-Type"] == "text/csv; charset=utf-8"
    assert "; filename*=utf-8''报名_表-20" in unquote(reply["Content-Disposition"])


def test_a_refusal_is_the_envelope_and_is_not_logged_as_an_export(admin, other_admin, person, form):
    counter = person(Role.LEADER, modules=[Module.STATS])
    draft = ok(admin.post(f"admin/forms/{form}/copy", code="draft", name="草稿"))["formUuid"]

    def export(who, **more):
        return who.post("admin/data/export", **{"formUuid": form} | more)

    assert refusal(export(counter)) == (403, 3, "module_forbidden")
    assert refusal(export(other_admin)) == (404, 2, "form_not_found")
    assert refusal(export(admin, formUuid=draft)) == (409, 5, "not_published")
    assert list(faults(export(admin, filters=[BY_NAME | {"op": "eq"}]))) == ["filters[0].op"]
    assert faults(export(admin, format="pdf", filter=[])).keys() == {"format", "filter"}
    assert not AuditEntry.objects.filter(action="answers.exported")


def test_an_export_is_logged_without_the_values_it_was_filtered_by(admin, form):
    admin.post("admin/data/export", formUuid=form, filters=[BY_NAME], columns=["name"], format="csv")

    entry = AuditEntry.objects.get(action="answers.exported")
    assert (entry.operator_id, entry.school_id, entry.target) == (admin.id, admin.school_id, form)
    assert entry.detail == {"format": "csv", "columns": ["name"], "filteredBy": ["name"], "status": None}


def test_a_plain_form_post_downloads_too_and_needs_the_csrf_token(admin, student, form):
    answer = student.answer(form)
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin.person)
    browser.get("/api/form/me")
    token = {"csrfmiddlewaretoken": browser.cookies["csrftoken"].value}
    asked = {"json": json.dumps({"formUuid": form, "format": "csv"})}

    def post(fields):
        return browser.post(
            "/api/form/admin/data/export", urlencode(fields), "application/x-www-form-urlencoded"
        )

    assert answer.encode() in post(asked | token).getvalue()
    assert refusal(post(asked)) == (403, 3, "csrf_failed")
    assert refusal(post(token)) == (400, 2, "malformed_json")


def test_only_the_super_admin_gets_every_schools_answers_in_one_file(
    super_admin, admin, other_admin, school, other_school, form
):
    shared = super_admin.publish(school=0)
    assert exported(super_admin, shared, allSchools=True) == []
    theirs, ours = other_admin.answer(shared), admin.answer(shared)

    rows = exported(super_admin, shared, allSchools=True)

    assert [(row["答卷ID"], row["填报学校"], row["填报学校ID"]) for row in rows] == [
        (ours, school.name, school.id),
        (theirs, other_school.name, other_school.id),
    ]
    assert AuditEntry.objects.filter(action="answers.exported", school_id=other_school.id).count() == 1
    assert answer_ids(exported(admin, shared)) == [ours]
    assert refusal(admin.post("admin/data/export", formUuid=shared, allSchools=True))[2] == "super_admin_only"
    assert list(faults(super_admin.post("admin/data/export", formUuid=form, allSchools=True))) == [
        "allSchools"
    ]


@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("batches_of_two")
@pytest.mark.parametrize("query", [{}, {"filters": [BY_NAME]}])
def test_reading_ahead_keeps_the_order_and_the_names(admin, person, form, query, monkeypatch):
    monkeypatch.setattr("answers.selectors.bulk.runs.MAX_NAMES", 2)
    pupils = [person(Role.STUDENT, name=f"学生{number}") for number in range(4)] * 2
    sent = [(pupil.answer(form, name="王"), pupil.person.name) for pupil in pupils[:7]]

    assert [(row["答卷ID"], row["提交人"]) for row in exported(admin, form, **query)] == sent


@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("batches_of_two")
def test_a_read_that_fails_breaks_the_file_off(admin, student, form, monkeypatch):
    def failing_later(batch):
        if batch.positions[0] > 2:
            raise OperationalError
        return rows_of(batch)

    rows_of, sent = batches._rows_of, []
    monkeypatch.setattr(batches, "_rows_of", failing_later)
    first, *_later = (student.answer(form) for _ in range(5))

    with pytest.raises(OperationalError):
        sent.extend(admin.post("admin/data/export", formUuid=form, format="csv"))

    assert first.encode() in sent[1]
    assert "本文件不完整" in sent[2].decode()
