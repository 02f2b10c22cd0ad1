"""Sharing a form with colleagues, and a platform form with bureau leaders."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import UUID
from zlib import crc32

from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Problem, StaleRevision, refuse_any
from forms_app.fields.base import duplicate_problems
from forms_app.models import Access, BureauShare, Form, Share
from forms_app.permissions import (
    Ability,
    FormRights,
    Leader,
    bureau_of,
    lapsed_bureau_shares,
    leaders_of,
    may_hold_share,
    require,
    rights_on,
    share_levels,
)
from forms_app.selectors.authoring import form_for, locked
from forms_app.signals import announce_access_changed
from identity.actions import audit
from identity.directory import is_built_in
from identity.models import Membership, School
from identity.models.roles import PLATFORM
from identity.permissions import Viewer


class NewShare(NamedTuple):
    user_id: int
    access: str
    schools: Sequence[int] = ()
    """For a bureau leader, in ascending order."""


def replaceable_shares(rights: FormRights) -> list[NewShare]:
    """A school's are those of its staff. The platform's are those of bureau leaders."""
    if rights.viewer.school_id == PLATFORM:
        return _as_shares(leaders_of(rights.form, PLATFORM))
    return [NewShare(holder.user_id, holder.access) for holder in rights.holders]


def _as_shares(leaders: Iterable[Leader]) -> list[NewShare]:
    return [NewShare(leader.user_id, leader.access, tuple(leader.schools)) for leader in leaders]


def revision_of(shares: Iterable[NewShare]) -> int:
    return crc32(repr([(each.user_id, each.access, *each.schools) for each in shares]).encode())


@retried_on_deadlock
def share_form(
    viewer: Viewer, uuid: UUID, items: Sequence[NewShare], revision: int | None = None
) -> FormRights:
    """Replaces the form's shares in the viewer's school."""
    rights = form_for(viewer, uuid, Ability.SHARE)
    shares = checked_shares(rights, items, "items")
    with writing():
        # Check again under the lock: of two managers who remove each other, only the first may succeed.
        rights = rights_on(viewer, locked(rights.form))
        rights.require(Ability.SHARE)
        stored = replaceable_shares(rights)
        if set(shares) != set(stored) and revision not in (None, revision_of(stored)):
            raise StaleRevision
        # Store a repeat too. It deletes the unlisted shares of disabled people, who would otherwise get them
        # back when enabled.
        store_shares(viewer, rights.form, shares)
        announce_access_changed(rights.form)
    return rights_on(viewer, rights.form)


def checked_shares(rights: FormRights, items: Sequence[NewShare], path: str) -> dict[NewShare, int]:
    """Each with the school to which its holder belongs. This calls the directory, so do not hold a lock."""
    school_id = rights.viewer.school_id
    # A school sees the bureau's shares in its list, and may send them back as they are.
    listed = _as_shares(leaders_of(rights.form, school_id)) if items and school_id != PLATFORM else []
    own = {index: share for index, share in enumerate(items) if share not in listed}
    if any(share.schools for share in own.values()):
        require(rights.viewer, Ability.CROSS_SCHOOLS)
    user_ids = [share.user_id if index in own else -index for index, share in enumerate(items)]
    problems, shares = list(duplicate_problems(user_ids, path + "[{}].userId")), {}
    for index, share in own.items():
        home = bureau_of(share.user_id) if school_id == PLATFORM else school_id
        found = _leader_problems(share, home) if school_id == PLATFORM else _staff_problems(rights, share)
        problems += (problem.under(f"{path}[{index}]") for problem in found)
        if share.access not in share_levels(rights.form):
            problems.append(Problem(f"{path}[{index}].access", _("A platform form cannot have a manager.")))
        shares[share] = home or PLATFORM
    refuse_any(problems)
    return shares


def _staff_problems(rights: FormRights, share: NewShare) -> Iterator[Problem]:
    is_known = any(holder.user_id == share.user_id for holder in rights.holders)
    if share.schools:
        yield Problem("schools", _("Only a platform form is shared across schools, and from the platform."))
    elif not is_known and not may_hold_share(share.user_id, rights.viewer.school_id):
        yield Problem("userId", _("A form can be shared only with staff of this school."))


def _leader_problems(share: NewShare, bureau_id: int | None) -> Iterator[Problem]:
    if bureau_id is None:
        yield Problem("userId", _("The platform shares a form only with bureau leaders."))
    elif not share.schools:
        yield Problem("schools", _("Choose the schools whose answers this bureau leader may see."))
    elif is_built_in():  # an outside directory has schools from which nobody has logged in yet
        known = School.objects.filter(id__in=share.schools).values_list("id", flat=True)
        if unknown := set(share.schools).difference(known):
            yield Problem("schools", _("There is no school with the id %(id)d.") % {"id": min(unknown)})


def store_shares(viewer: Viewer, form: Form, shares: Mapping[NewShare, int]) -> None:
    """Runs in the caller's transaction, with what `checked_shares` gave."""
    if viewer.school_id == PLATFORM:
        _store_for_leaders(viewer, form, shares)
    else:
        _store_for_staff(viewer, form, {share.user_id: share.access for share in shares})


def _store_for_leaders(viewer: Viewer, form: Form, shares: Mapping[NewShare, int]) -> None:
    stored = BureauShare.objects.filter(form=form)
    before = list(stored)
    stored.delete()
    after = BureauShare.objects.bulk_create(
        BureauShare(
            form=form, person_id=each.user_id, bureau_school_id=home, school_id=school, access=each.access
        )
        for each, home in shares.items()
        for school in each.schools
    )
    _log_leaders(viewer.user_id, form, before, after)


@retried_on_deadlock
def end_lapsed_shares(school_id: int, **signal: Any) -> None:
    """The policy ignores them already. Deleted, they do not come back with the post, and requests move on."""
    lapsed = lapsed_bureau_shares(school_id)
    for form in Form.objects.filter(id__in=lapsed.values("form")).defer("groups"):
        with writing():
            ended = list(lapsed.filter(form=locked(form)))
            BureauShare.objects.filter(id__in=[each.id for each in ended]).delete()
            _log_leaders(None, form, ended, [])
            announce_access_changed(form)


def _log_leaders(
    by: int | None, form: Form, before: Collection[BureauShare], after: Collection[BureauShare]
) -> None:
    """In the platform's log, and in that of each school for which something changed."""
    old, new = _by_school(before), _by_school(after)
    alike = defaultdict(list)
    for school_id in sorted({*old, *new}):
        if school_id == PLATFORM or old[school_id] != new[school_id]:
            alike[tuple(old[school_id].items()), tuple(new[school_id].items())].append(school_id)
    for (was, now), schools in alike.items():
        detail = {**_by_level(dict(now)), "previous": _by_level(dict(was))}
        audit.record_in_each(schools, by, "form.shared", form.uuid.hex, **detail)


def _by_school(shares: Iterable[BureauShare]) -> defaultdict[int, dict[int, str]]:
    levels = defaultdict[int, dict[int, str]](dict)
    for share in shares:
        levels[PLATFORM][share.person_id] = levels[share.school_id][share.person_id] = share.access
    return levels


def _store_for_staff(viewer: Viewer, form: Form, shares: Mapping[int, str]) -> None:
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
