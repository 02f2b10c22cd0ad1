"""Creating, changing and deleting dictionaries. A form sees a change only when it is published again."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict, StaleRevision
from forms_app.actions.drafting import refusing_a_taken_code
from forms_app.dictionaries.items import checked_items
from forms_app.fields.base import Spec
from forms_app.models import Dictionary
from forms_app.permissions import Ability, require, require_may_change
from forms_app.selectors.dictionaries import DictionaryNotFound, forms_using, visible_dictionary
from forms_app.selectors.keywords import search_text
from identity.permissions import Viewer


@retried_on_deadlock
def create_dictionary(viewer: Viewer, code: str, name: str, items: Sequence[Spec]) -> Dictionary:
    """A school's dictionary may have the same code as one of the platform's, which it then shadows."""
    require(viewer, Ability.MANAGE_DICTIONARIES)
    require_may_change(viewer, viewer.school_id)
    checked = checked_items(items)
    with refusing_a_taken_code(code), writing():
        return Dictionary.objects.create(
            school_id=viewer.school_id,
            code=code,
            name=name,
            items=checked,
            search_text=search_text(name, code),
        )


@retried_on_deadlock
def change_dictionary(
    viewer: Viewer, code: str, items: Sequence[Spec], name: str | None = None, revision: int | None = None
) -> Dictionary:
    dictionary = _editable_dictionary(viewer, code)
    checked = checked_items(items)
    with writing():
        dictionary = _locked(dictionary)
        if revision not in (None, dictionary.revision):
            raise StaleRevision
        dictionary.name, dictionary.items = name or dictionary.name, checked
        dictionary.search_text = search_text(dictionary.name, code)
        dictionary.revision += 1
        dictionary.save()
    return dictionary


@retried_on_deadlock
def delete_dictionary(viewer: Viewer, code: str) -> None:
    dictionary = _editable_dictionary(viewer, code)
    with writing():
        if count := forms_using(_locked(dictionary)).count():
            message = _("The dictionary cannot be deleted while forms use it (%(count)d now).")
            raise Conflict("dictionary_in_use", message % {"count": count})
        dictionary.delete()


def _editable_dictionary(viewer: Viewer, code: str) -> Dictionary:
    dictionary = visible_dictionary(viewer, code)
    require_may_change(viewer, dictionary.school_id)
    return dictionary


def _locked(dictionary: Dictionary) -> Dictionary:
    current = Dictionary.objects.select_for_update().filter(pk=dictionary.pk).first()
    if current is None:
        raise DictionaryNotFound(dictionary.code)
    return current
