"""Naming the staff who answer a form for their school, beside its admins and leaders."""

from collections.abc import Sequence
from uuid import UUID
from zlib import crc32

from django.utils.translation import gettext as _

from answers.models import Delegate
from answers.permissions.once_per.schools import delegates_of, require_may_name_delegates, staff_of
from answers.storage.ledger import locked_ledger
from formcenter.db.transactions import retried_on_deadlock
from formcenter.errors import Problem, StaleRevision, refuse_any
from forms_app.models import Form
from forms_app.permissions import may_hold_share, require_asked_school
from forms_app.selectors.forms import form_by_uuid
from forms_app.selectors.open_or_closed import require_ever_published
from identity.actions import audit
from identity.permissions import Viewer
from identity.selectors.rosters import Member, list_members

MAX_DELEGATES = 20


def listed_delegates(viewer: Viewer, uuid: UUID) -> list[Member]:
    return list_members(delegates_of(_form(viewer, uuid), viewer.school_id))


def revision_of(delegates: Sequence[Member]) -> int:
    return crc32(repr(sorted(each.user_id for each in delegates)).encode())


@retried_on_deadlock
def name_delegates(
    viewer: Viewer, uuid: UUID, user_ids: Sequence[int], revision: int | None = None
) -> list[Member]:
    """Replaces those of the viewer's school."""
    form, school_id = _form(viewer, uuid), viewer.school_id
    refuse_any(
        Problem(f"userIds[{index}]", _("Only staff of this school can answer for it."))
        for index, user_id in enumerate(user_ids)
        if not may_hold_share(user_id, school_id)
    )
    with locked_ledger(form, school_id):
        before = list_members(delegates_of(form, school_id))
        previous, wanted = sorted(each.user_id for each in before), sorted(set(user_ids))
        if previous != wanted and revision not in (None, revision_of(before)):
            raise StaleRevision
        Delegate.objects.filter(form=form, member__school=school_id).delete()
        members = staff_of(school_id).filter(person__in=wanted)
        Delegate.objects.bulk_create(Delegate(form=form, member=member) for member in members)
        if previous != wanted:
            audit.record(viewer, "form.delegated", uuid.hex, people=wanted, previous={"people": previous})
        return list_members(delegates_of(form, school_id))


def _form(viewer: Viewer, uuid: UUID) -> Form:
    form = form_by_uuid(viewer.school_id, uuid)
    require_asked_school(viewer, form)
    require_may_name_delegates(viewer, form)
    require_ever_published(form)
    return form
