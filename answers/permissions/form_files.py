"""Who may fetch a picture or file of a form's texts: those who are shown a text that names it."""

from collections.abc import Iterable

from forms_app.models import FormFileUse
from forms_app.permissions import Ability, FormRights
from forms_app.schema.versions import Schema


def may_fetch(rights: FormRights, use: FormFileUse, shown: Iterable[Schema]) -> bool:
    """Authors see the draft, and staff who count the answers every version. Others see only `shown`."""
    if Ability.VIEW in rights.abilities:
        return True
    if not use.published:
        return False
    return Ability.COUNT in rights.abilities or any(use.file.uuid in schema.files for schema in shown)
