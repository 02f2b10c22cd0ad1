"""Sharing a form with colleagues."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID
from zlib import crc32

from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Problem, StaleRevision, refuse_any
from forms_app.fields.base import duplicate_problems
from forms_app.models import Access, Form, Share
from forms_app.permissions import Ability, FormRights, Holder, may_hold_share, rights_on, share_levels
from forms_app.selectors.authoring import form_for, locked
from forms_app.signals import announce_access_changed
from identity.actions import audit
from identity.models import Membership
from identity.permissions import Viewer


class NewShare(NamedTuple):
    user_id: int
    access: str


def revision_of(holders: Collection[Holder]) -> int:
    return crc32(repr([(holder.user_id, holder.access) for holder in holders]).encode())


@retried_on_deadlock
def share_form(
    viewer: Viewer, uuid: UUID, items: Sequence[NewShare], revision: int | None = None
) -> FormRights:
    """Replaces the form's shares in the viewer's school."""
    rights = form_for(viewer, uuid, Ability.SHARE)
    refuse_any(share_problems(rights, items, "items"))
    with writing():
        # Check again under the lock: of two managers who remove each other, only the first may succeed.
        rights = rights_on(viewer, locked(rights.form))
        rights.require(Ability.SHARE)
        is_repeat = dict(items) == {holder.user_id: holder.access for holder in rights.holders}
        if not is_repeat and revision not in (None, revision_of(rights.holders)):
            raise StaleRevision
        # Store a repeat too. It deletes the unlisted shares of disabled people, who would otherwise get them
        # back when enabled.
        store_shares(viewer, rights.form, dict(items))
        announce_access_changed(rights.form)
    return rights_on(viewer, rights.form)


def share_problems(rights: FormRights, items: Sequence[NewShare], path: str) -> Iterator[Problem]:
    """This calls the directory for each new holder, so do not hold a lock."""
    yield from duplicate_problems([share.user_id for share in items], path + "[{}].userId")
    known = {holder.user_id for holder in rights.holders}
    for index, share in enumerate(items):
        if share.access not in share_levels(rights.form):
            yield Problem(f"{path}[{index}].access", _("A platform form cannot have a manager."))
        if share.user_id not in known and not may_hold_share(share.user_id, rights.viewer.school_id):
            yield Problem(
                f"{path}[{index}].userId", _("A form can be shared only with staff of this school.")
            )


def store_shares(viewer: Viewer, form: Form, shares: Mapping[int, str]) -> None:
    """Runs in the caller's transaction. The shares must already be checked."""
    members = Membership.objects.filter(school=viewer.school_id)
    stored = Share.objects.filter(form=form, member__in=members)
    previous = _by_level(dict(stored.values_list("member__person", "access")))
    stored.delete()
    Share.objects.bulk_create(
        Share(form=form, member=member, access=shares[member.person_id])
        for member in members.filter(person__in=shares)
    )
    if Access.MANAGE in shares.values():
        form.had_manager = True
        form.save(update_fields=["had_manager"])
    audit.record(viewer, "form.shared", form.uuid.hex, **_by_level(shares), previous=previous)


def _by_level(shares: Mapping[int, str]) -> dict[str, list[int]]:
    people = {access.value: sorted(each for each in shares if shares[each] == access) for access in Access}
    return {level: user_ids for level, user_ids in people.items() if user_ids}
