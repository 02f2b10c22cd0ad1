"""Copies of the forms that were just answered, which save the next submit a query.

A copy decides nothing. The answer is stored only if the form is still the same under the ledger's lock, and a
refusal counts only if it is the same when it is read again.
"""

from operator import attrgetter
from uuid import UUID

from django.utils.translation import gettext as _

from formcenter.backends.lru import LruCache
from formcenter.errors import Conflict
from forms_app.models import Form
from forms_app.selectors.forms import FormRef

_COPIES = LruCache[tuple[int, UUID], Form](256)
_columns_of = attrgetter(*(field.attname for field in Form._meta.concrete_fields if field.name != "groups"))


class CopyOutdated(Conflict):
    def __init__(self) -> None:
        super().__init__("settings_changed", _("The form's settings have just changed. Reload it."))


def recent_form(school_id: int, ref: FormRef) -> Form | None:
    """Never by its code, which another form may have taken over."""
    form = _COPIES.get((school_id, ref.form_uuid)) if ref.form_uuid else None
    return None if form is None or form.has_prefill_rows else form  # a look at a row is logged


def keep_copy(school_id: int, form: Form) -> Form:
    _COPIES.put((school_id, form.uuid), form)
    return form


def is_same_form(copy: Form, current: Form) -> bool:
    return _columns_of(copy) == _columns_of(current)
