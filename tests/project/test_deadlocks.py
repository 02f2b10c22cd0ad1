"""MySQL undoes one of two transactions that wait for each other. Nobody who uses the service notices."""

from functools import partial
from unittest.mock import Mock, patch
from uuid import UUID

import pytest
from django.db import OperationalError, connection

from answers.actions.drafts import erase_drafts, save_draft
from answers.actions.manage import delete_answer
from answers.models import AnswerEvent, Draft, EventType
from formcenter.db.transactions import DEADLOCK, DEADLOCK_TRIES, retried_on_deadlock, writing
from forms_app.actions.dictionaries import create_dictionary, delete_dictionary
from forms_app.actions.drafting import create_form
from forms_app.models import Dictionary, Form
from forms_app.schema.drafts import Definition
from identity.actions.people import save_people
from identity.actions.records import PersonRecord
from identity.models import Person
from tests.factories import field, groups, options
from tests.interleaving import meetings
from tests.project.rules import api_rules
from tests.project.world import strongest

pytestmark = pytest.mark.django_db(transaction=True)
on_mysql = pytest.mark.skipif(connection.vendor != "mysql", reason="SQLite has one writer at a time")


def failing(*outcomes):
    return Mock(side_effect=outcomes, __qualname__="action")


def test_an_action_is_done_again_until_it_gets_through():
    action = failing(*[OperationalError(DEADLOCK)] * (DEADLOCK_TRIES - 1), "done")

    assert retried_on_deadlock(action)() == "done"


def test_a_lost_connection_is_not_retried_since_the_commit_may_have_arrived():
    with pytest.raises(OperationalError):
        retried_on_deadlock(failing(OperationalError(2013), "done twice"))()


def test_a_part_of_a_transaction_is_not_done_again_without_the_rest():
    with pytest.raises(OperationalError), writing():
        retried_on_deadlock(failing(OperationalError(DEADLOCK), "half done"))()


def test_every_call_that_writes_is_retried_and_at_last_is_an_outage(world):
    writers = {}
    for call, allowed in api_rules(world.things):
        with patch.object(connection, "commit", side_effect=OperationalError(DEADLOCK)) as commit:
            reply = world.send(strongest(allowed), call.method, call.target, call.body, call.content_type)
        if commit.called:
            writers[call.method, call.path] = (commit.call_count, reply.status_code)

    del writers["POST", "/api/form/me/school"]  # Django's own write, of one session by its key
    assert ("POST", "/api/form/answer/submit") in writers
    assert writers == dict.fromkeys(writers, (DEADLOCK_TRIES, 503))


@on_mysql
@pytest.mark.parametrize("nested", [False, True])
def test_a_dictionary_is_deleted_as_a_draft_starts_to_use_it(admin, nested):
    viewer = admin.viewer
    # With this many, MySQL reaches one through its code, and so locks that before the row.
    Dictionary.objects.bulk_create(Dictionary(school_id=-each, code="other") for each in range(1, 300))
    delete = retried_on_deadlock(writing()(delete_dictionary)) if nested else delete_dictionary

    def prepare(step):
        code = create_dictionary(viewer, f"d{step}", "字典", options("a")).code
        user = Definition(code, "示例", ["STUDENT"], groups(field("pick", "select", options=f"dict:{code}")))
        return partial(delete, viewer, code), partial(create_form, viewer, user)

    for step, outcomes in enumerate(meetings(prepare)):
        assert outcomes in (["ok", "invalid_input"], ["dictionary_in_use", "ok"])
        code = f"d{step}"
        assert Form.objects.filter(code=code).exists() == Dictionary.objects.filter(code=code).exists()


@on_mysql
def test_a_draft_is_erased_as_it_is_saved_again(admin, student):
    form = Form.objects.get(uuid=admin.publish())
    save = partial(save_draft, student.viewer, form)

    def prepare(step):
        old = Draft.objects.filter(saved_at__lte=save({"note": "old"}).saved_at)
        return partial(erase_drafts, old), partial(save, {"note": "new"})

    for outcomes in meetings(prepare):
        assert outcomes == ["ok", "ok"]
        assert Draft.objects.get().values == {"note": "new"}


@on_mysql
def test_an_answer_is_deleted_as_its_people_are_renamed(admin, student):
    viewer, form = admin.viewer, admin.publish()

    def prepare(step):
        answer = UUID(student.answer(form))
        names = [PersonRecord(user_id=each.id, name=f"示例{step}") for each in (student, admin)]
        return partial(delete_answer, viewer, answer), partial(save_people, viewer, names)

    for step, outcomes in enumerate(meetings(prepare)):
        assert outcomes == ["ok", "ok"]
        assert AnswerEvent.objects.filter(type=EventType.DELETED).count() == step + 1
        assert Person.objects.filter(name=f"示例{step}").count() == 2
