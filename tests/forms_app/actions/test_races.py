"""Authors at work at the same moment, in real threads."""

from collections import Counter
from functools import partial

import pytest

from forms_app.actions.dictionaries import change_dictionary, create_dictionary, delete_dictionary
from forms_app.actions.drafting import change_form, create_form
from forms_app.actions.publishing import delete_form, publish_form, restore_form
from forms_app.actions.quick_apps import save_quick_app
from forms_app.models import Dictionary, Form, FormVersion, QuickApp
from forms_app.schema.drafts import Definition
from tests.callers import at_once
from tests.factories import field, groups, options
from tests.interleaving import outcome

pytestmark = pytest.mark.django_db(transaction=True)
ROUNDS = 10


@pytest.fixture
def viewer(admin):
    return admin.viewer


def definition(code="demo", *fields):
    return Definition(code, "示例", ["STUDENT"], groups(*fields or [field("note")]))


def outcomes(*calls):
    return at_once(*(partial(outcome, call) for call in calls))


def test_many_publishings_of_one_draft_make_one_version(viewer):
    form = create_form(viewer, definition())

    assert outcomes(*[partial(publish_form, viewer, form.uuid)] * 6) == ["ok"] * 6
    assert [version.number for version in FormVersion.objects.all()] == [1]


def test_one_of_many_creations_gets_the_code(viewer):
    creations = [partial(create_form, viewer, definition())] * 6

    assert Counter(outcomes(*creations)) == {"ok": 1, "code_taken": 5}


def test_one_of_many_changes_to_a_revision_is_kept(viewer):
    form = create_form(viewer, definition())

    results = outcomes(*(partial(change_form, viewer, form.uuid, 1, name=str(each)) for each in range(6)))

    assert Counter(results) == {"ok": 1, "stale_revision": 5}
    assert Form.objects.values_list("name", "revision").get() == (str(results.index("ok")), 2)


def test_a_restoration_and_a_creation_do_not_both_get_the_code(viewer):
    for code in map(str, range(ROUNDS)):
        form = create_form(viewer, definition(code))
        delete_form(viewer, form.uuid)

        results = outcomes(
            partial(restore_form, viewer, form.uuid), partial(create_form, viewer, definition(code))
        )

        assert sorted(results) == ["code_taken", "ok"]


def test_a_code_does_not_change_under_a_publishing(viewer):
    for code in map(str, range(ROUNDS)):
        form = create_form(viewer, definition(code))

        outcomes(
            partial(publish_form, viewer, form.uuid),
            partial(change_form, viewer, form.uuid, 1, code=f"new{code}"),
        )

        form.refresh_from_db()
        assert (form.version, form.versions.get().search_text) == (1, form.search_text)


def test_a_dictionary_is_not_deleted_under_a_draft_that_starts_to_use_it(viewer):
    for code in map(str, range(ROUNDS)):
        create_dictionary(viewer, code, "字典", options("a"))
        user = definition(code, field("pick", "select", options=f"dict:{code}"))

        results = outcomes(partial(create_form, viewer, user), partial(delete_dictionary, viewer, code))

        assert results in (["ok", "dictionary_in_use"], ["invalid_input", "ok"])
        assert Form.objects.filter(code=code).exists() == Dictionary.objects.filter(code=code).exists()


def test_one_of_many_changes_to_a_dictionarys_revision_is_kept(viewer):
    create_dictionary(viewer, "grades", "字典", options("a"))
    change = partial(change_dictionary, viewer, "grades", options("b"), revision=1)

    assert Counter(outcomes(*[change] * 6)) == {"ok": 1, "stale_revision": 5}


def test_saving_one_quick_app_many_times_makes_one_entry(viewer):
    assert outcomes(*[partial(save_quick_app, viewer, "hall", name="大厅")] * 6) == ["ok"] * 6
    assert QuickApp.objects.count() == 1
