"""Prepared queries and plain writes must give what the ORM gives."""

from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F, Q
from django.db.models.functions import Now
from django.forms import model_to_dict
from django.utils import timezone, translation

from answers.api.filling import SubmissionSerializer
from formcenter.api.serializers import parse
from formcenter.db.prepared import NotPreparable, prepared
from formcenter.db.rows import insert
from formcenter.errors import InvalidInput
from forms_app.models import Form

pytestmark = pytest.mark.django_db


def new_form(code):
    now = timezone.now()
    return Form(school_id=1, code=code, name="𠮷 %s ?", settings={"b": 1.0, "a": None}, updated_at=now)


@prepared(0)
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

    for stored in (Form.objects.get(id=form.id), *forms_named("one", form.uuid, 1)):
        assert model_to_dict(stored) == model_to_dict(form)
        assert (stored.uuid, stored.updated_at) == (form.uuid, form.updated_at)


def called(build, *constants):
    """Prepares and calls a query that leaves its argument to another function."""

    @prepared(*constants)
    def query(code: str):
        return build(Form.objects.all(), code)

    return query("one")


@pytest.mark.parametrize(
    "lookups",
    [
        lambda: Q(updated_at__lt=timezone.now()),
        lambda: Q(updated_at__date=timezone.localdate()),
        lambda: Q(id__in=Form.objects.filter(updated_at__lt=timezone.now())),
        lambda: Q(school_id=7),
        lambda: Q(live=timezone.now().year > 2000),
        lambda: Q(live=False),
        lambda: Q(updated_at__isnull=True),
    ],
)
def test_a_value_that_was_not_declared_is_refused(lookups):
    with pytest.raises(NotPreparable, match="neither an argument nor a declared constant"):
        called(lambda forms, code: forms.filter(lookups(), code=code), 0, 1)


@pytest.mark.parametrize("rows", [slice(20), slice(20, None)])
def test_a_slice_that_was_not_declared_is_refused(rows):
    with pytest.raises(NotPreparable, match="20 is neither"):
        called(lambda forms, code: forms.filter(code=code)[rows], 1)


def test_declared_constants_and_the_databases_own_clock_are_allowed():
    insert([form := new_form("one")])
    Form.objects.update(updated_at=timezone.now() - timedelta(days=1))

    def build(forms, code):
        return forms.filter(Q(code=code) | Q(name=code), school_id=1, live=True, updated_at__lt=Now())

    assert called(build, 1, True) == [form]


@pytest.mark.parametrize(
    "look", [bool, str, "{}%".format, lambda code: code != "one", lambda code: code in {"one"}]
)
def test_an_argument_cannot_be_looked_at(look):
    with pytest.raises(NotPreparable, match="no value yet"):
        called(lambda forms, code: forms.filter(code=code) if look(code) else forms)


def test_a_branch_is_refused_where_it_is_defined():
    with pytest.raises(NotPreparable, match="by_day has a branch"):

        @prepared()
        def by_day():
            return Form.objects.order_by("id" if timezone.now().hour < 12 else "code")


def test_an_argument_that_is_dropped_or_none_is_refused():
    with pytest.raises(NotPreparable, match="does not reach the SQL"):
        called(lambda forms, code: forms.filter(code=code) if isinstance(code, str) else forms)
    with pytest.raises(NotPreparable, match="got None"):
        forms_named(None, uuid4(), 1)


@pytest.mark.parametrize(
    "shape",
    [
        lambda forms: forms.values("id"),
        lambda forms: forms.values_list("id", flat=True),
        lambda forms: forms.annotate(other=F("name")),
        lambda forms: forms.select_related("ownership"),
        lambda forms: forms.prefetch_related("ownership"),
    ],
)
def test_rows_that_would_come_back_in_another_shape_are_refused(shape):
    with pytest.raises(NotPreparable, match="can be read"):
        called(lambda forms, code: shape(forms.filter(code=code)))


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
