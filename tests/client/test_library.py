"""The library against a real server."""

import formcenter_client as library
import pytest
from formcenter_client import client

from tests.callers import ids, ok
from tests.factories import field
from tests.servers import Server

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def server():
    with Server("--only", "web") as server:
        yield server


@pytest.fixture
def center(server, app, monkeypatch):
    monkeypatch.setattr(client, "PAGE_SIZE", 2)
    with library.FormCenter(server.url, app.key, app.secret) as center:
        yield center


def assert_shaped(reply, shape):
    assert shape.__required_keys__ <= reply.keys()


def test_it_reads_the_catalogue_and_verifies_a_binding(center, admin, app, school):
    forms = [admin.publish(name=name, code=f"f{n}") for n, name in enumerate(["请假 100%+&", "选课", "调查"])]
    for form in forms:
        ok(admin.grant(form, app))
    admin.republish(forms[0], field("other"))

    assert [form["formUuid"] for form in center.forms(school.id)] == forms
    [found] = center.forms(school.id, keyword="请假 100%+&")
    assert_shaped(found, library.Form)
    assert center.schema_by_code(school.id, "f0") == center.schema(school.id, forms[0])
    first = center.verify_binding(school.id, forms[0], 1)
    assert_shaped(first, library.Schema)
    assert (found["version"], first["groups"][0]["fields"][0]["key"]) == (2, "note")
    with pytest.raises(library.NotFound):
        center.verify_binding(school.id, forms[0], 3)


def test_it_reads_answers_files_and_the_feed_across_pages(center, admin, student, app, school, tmp_path):
    form = admin.publish(field("proof", "upload"))
    ok(admin.grant(form, app))
    proof = student.upload("证明.txt", b"proof")
    answers = [student.answer(form, proof=[proof]), *(student.answer(form) for _ in range(4))]

    assert ids(center.answers(school.id, form)) == answers
    assert ids(center.answers(school.id, form, after=answers[1])) == answers[2:]
    assert_shaped(center.answer(school.id, answers[0]), library.AnswerDetail)
    center.download(school.id, answers[0], proof["id"], tmp_path / "proof")
    assert (tmp_path / "proof").read_bytes() == b"proof"

    assert [event["seq"] for event in center.changes(school.id, form)] == [1, 2, 3, 4, 5]
    feed = center.follow(school.id, form, after=4, interval=0)
    assert_shaped(next(feed), library.Event)
    ok(admin.post("admin/data/delete", answerId=answers[0]))
    assert next(feed).items() >= {"seq": 6, "type": "answer.deleted", "answer": None}.items()


def test_a_review_has_exactly_the_keys_of_its_types(center, admin, teacher, student, app, school):
    step = {"name": "审批", "by": {"people": [teacher.id]}}
    form = admin.publish(settings={"steps": [step, step | {"name": "复核"}]})
    ok(admin.grant(form, app))
    answer = student.answer(form, note="x")
    ok(teacher.post("answer/decide", answerId=answer, revision=1, decision="approve"))

    *_, event = center.changes(school.id, form)

    review = event["answer"]["review"]
    for reply, shape in [
        (event, library.Event),
        (event["review"], library.EventReview),
        (event["answer"], library.Answer),
        (review, library.Review),
        (review["approvers"][0], library.Approver),
        (review["steps"][0], library.Step),
        (review["decisions"][0], library.Decision),
    ]:
        assert reply.keys() == shape.__required_keys__


def test_refusals_come_as_their_exceptions(center, server, admin, app, school, tmp_path):
    form = admin.publish()

    with pytest.raises(library.Unauthorized, match="signature_invalid"):
        library.FormCenter(server.url, app.key, "wrong").catalogue(school.id)
    with pytest.raises(library.NotFound, match=f"表单不存在：{form}"):
        center.schema(school.id, form)
    with pytest.raises(library.NotFound):
        center.download(school.id, form, form, tmp_path / "file")
    with pytest.raises(library.ParamError) as invalid:
        center.catalogue(school.id, page_size=101)
    assert [error["field"] for error in invalid.value.errors] == ["pageSize"]

    ok(admin.grant(form, app))
    ok(admin.post(f"admin/forms/{form}/disable"))
    with pytest.raises(library.Conflict):
        center.verify_binding(school.id, form, 1)
