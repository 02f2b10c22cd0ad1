"""Showing first passwords again after a reply was lost. They are derived from their seed, never stored."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict
from identity.actions import audit
from identity.actions.handout import by_class
from identity.actions.people import reset_passwords
from identity.actions.records import SavedPerson
from identity.actions.snapshot import in_other_school, managed_school, may_manage_account
from identity.auth.passwords import first_password_from
from identity.models import AuditEntry, Membership
from identity.permissions import Viewer
from identity.selectors.login_modes import uses_passwords
from identity.selectors.rosters import members

SHOWN = "people.passwords_shown"
REPEATABLE_FOR = timedelta(days=1)


def show_first_passwords(viewer: Viewer, user_ids: Sequence[int], seed: str) -> list[SavedPerson]:
    """Of those who still have the one that this seed gave them. It changes no password, and is logged."""
    shown = [
        SavedPerson(
            user_id=member.person_id,
            number=member.number,
            name=member.person.name,
            login_name=member.person.username,
            first_password=password,
        )
        for member in _with_first_password(viewer, user_ids)
        if (password := first_password_from(member.person, seed))
    ]
    if shown:
        _log(viewer, shown)
    return by_class(viewer.school_id, shown)


def reset_unused_passwords(viewer: Viewer, user_ids: Sequence[int], seed: str) -> None:
    """Skips those who have chosen their own password, and those whose password the viewer may not change."""
    if unused := [member.person_id for member in _with_first_password(viewer, user_ids)]:
        reset_passwords(viewer, unused, seed)


def hand_out_once(
    viewer: Viewer, request_key: str, action: Callable[[str], list[SavedPerson]]
) -> list[SavedPerson]:
    """Runs `action` with a seed, and returns those whom it gave a first password.

    A repeat with the same key changes nothing, and shows the same passwords. Only the caller has the key.
    """
    if not (request_key and uses_passwords()):
        return _given(viewer, action(""))
    return _hand_out(viewer, f"{viewer.user_id} {viewer.school_id} {request_key}", action)


@retried_on_deadlock
@writing()
def _hand_out(viewer: Viewer, seed: str, action: Callable[[str], list[SavedPerson]]) -> list[SavedPerson]:
    managed_school(viewer, lock=True)  # so that a double click waits, and then finds the first one's entry
    entry_id = audit.entry_id(SHOWN, seed)
    earlier = AuditEntry.objects.filter(id=entry_id).first()
    if earlier is None:
        if given := _given(viewer, action(seed)):
            with audit.first_entry_as(entry_id):
                audit.record(viewer, SHOWN, "", people=[person.user_id for person in given])
        return given
    if timezone.now() - earlier.time < REPEATABLE_FOR and (
        shown := show_first_passwords(viewer, earlier.detail["people"], seed)
    ):
        return shown
    raise Conflict("no_passwords", _("This has already been done, and its passwords can no longer be shown."))


def _given(viewer: Viewer, saved: Sequence[SavedPerson]) -> list[SavedPerson]:
    return by_class(viewer.school_id, (person for person in saved if person.first_password))


def _with_first_password(viewer: Viewer, user_ids: Sequence[int]) -> list[Membership]:
    """In the given order. Only the members whose password the viewer may change now."""
    school_id = managed_school(viewer).id
    waiting = members(school_id).filter(person__must_change_password=True).select_related("person")
    found = {
        member.person_id: member
        for chunk in chunks(user_ids)
        for member in waiting.filter(person__in=chunk).annotate(elsewhere=in_other_school(school_id))
        if may_manage_account(viewer, member.elsewhere, member.person.super_admin)
    }
    return [found[user_id] for user_id in dict.fromkeys(user_ids) if user_id in found]


@retried_on_deadlock
@writing()
def _log(viewer: Viewer, shown: Sequence[SavedPerson]) -> None:
    audit.record(viewer, SHOWN, "", people=[person.user_id for person in shown])
