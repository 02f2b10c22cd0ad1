"""Prepared queries and plain writes must give what the ORM gives."""

from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from django.contrib.sessions.models import Session
from django.forms import model_to_dict
from django.utils import timezone, translation

from answers.api.filling import SubmissionSerializer
from formcenter.errors import InvalidInput
from formcenter.prepared import prepared
from formcenter.rows import insert, update
from formcenter.serializers import parse
from forms_app.models import Form

pytestmark = pytest.mark.django_db


def new_form(code):
    now = timezone.now()
    return Form(school_id=1, code=code, name="𠮷 %s ?", settings={"b": 1.0, "a": None}, updated_at=now)


@prepared
def forms_named(code: str, uuid: UUID, school_id: int):
    return Form.objects.filter(uuid=uuid, school_id__in=[school_id, 0], code=code)


def test_each_call_uses_its_own_arguments():
    one, two = new_form("one"), new_form("t'w%o")
    insert([one, two])

    assert [form.code for form in forms_named("one", one.uuid, 1)] == ["one"]
    assert [form.code for form in forms_named("t'w%o", two.uuid, 1)] == ["t'w%o"]
    assert forms_named("one", one.uuid, 2) == forms_named("one", uuid4(), 1) == []


def test_a_row_reads_back_as_it_was_written():
    insert([form := new_form("one")])
    form.settings = {"z": [True]}
    update(form)

    for stored in (Form.objects.get(id=form.id), *forms_named("one", form.uuid, 1)):
        assert model_to_dict(stored) == model_to_dict(form)
        assert (stored.uuid, stored.updated_at) == (form.uuid, form.updated_at)


def test_a_login_ends_when_its_session_expires(student):
    assert student.get("todo").status_code == 200
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))

    assert student.get("todo").status_code == 401


def test_a_reused_serializer_answers_in_each_callers_language():
    def message(language):
        with translation.override(language), pytest.raises(InvalidInput) as refusal:
            parse(SubmissionSerializer, {"code": "c", "values": {}, "requestId": "x" * 201})
        return str(refusal.value.problems[0].msg)

    assert [message(language).isascii() for language in ("en", "zh-hans", "en")] == [True, False, True]
