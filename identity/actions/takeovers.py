"""Keeps a row with a mistyped number from taking over the person who has that number."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from identity.actions.records import PersonRecord
from identity.actions.snapshot import PersonEntry, PersonState
from identity.models.roles import Role
from identity.models.spellings import name_key
from identity.selectors.person_values import value_text


def is_other_name(record: PersonRecord, known: PersonState) -> bool:
    return bool(record.name and known.name and name_key(record.name) != name_key(known.name))


def changes_kind(record: PersonRecord, known: PersonState) -> bool:
    """Between pupil, parent and staff. Staff may be listed as parents, which takes nothing from them."""
    if not (listed := _listed_roles(record)) or not known.roles:
        return False
    was, becomes = _kind(known.roles), _kind(listed)
    return was != becomes and (Role.STUDENT in (was, becomes) or Role.PARENT not in listed)


def takeover(record: PersonRecord, entry: PersonEntry) -> tuple[str, str] | None:
    """The attribute in which the record seems to be about someone else, and the message."""
    known = entry.state
    if not (record.from_list and entry.is_member):
        return None
    if changes_kind(record, known):
        attribute = "roles" if record.roles else "number"
        message = _(
            "%(key)s is “%(known)s” (%(about)s), but this row is “%(name)s” (%(roles)s). Correct the number. "
            "To change someone between pupil, parent and staff, use their own page."
        )
    elif is_other_name(record, known) and not record.may_rename:
        attribute = "name"
        message = _(
            "%(key)s is “%(known)s” (%(about)s), but this row is “%(name)s”. "
            "Correct the number, or confirm that the name has changed."
        )
    else:
        return None
    values = {
        "key": f"#{record.user_id}" if record.user_id else record.number,
        "known": known.name,
        "about": roles_and_class(known),
        "name": record.name or known.name,
        "roles": value_text("roles", _listed_roles(record), {}),
    }
    return attribute, message % values


def roles_and_class(state: PersonState) -> str:
    return ", ".join([value_text("roles", state.roles, {}), *(state.classes if state.is_pupil else ())])


def _listed_roles(record: PersonRecord) -> Collection[int]:
    """A heading such as 学号 is only a hint, which counts where the row has no name to go by."""
    return record.roles or ([record.implied_role] if record.implied_role and not record.name else [])


def _kind(roles: Collection[int]) -> Role:
    if Role.STUDENT in roles:
        return Role.STUDENT
    return Role.PARENT if set(roles) == {Role.PARENT} else Role.TEACHER
