"""Saving views of a form's table and pivot, and taking erased people out of them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any
from uuid import UUID

import orjson
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from answers.models.saved_views import SavedView, without_values
from answers.permissions.saved_views import (
    PEOPLE_COLUMNS,
    NotYourView,
    ViewRights,
    may_name_someone,
    personal_keys,
)
from answers.permissions.scopes import ability_to_search
from answers.search.filters import Criteria, selection_for
from answers.search.saved_views import ShownView, shown, view_rights, visible_view, why_unusable
from answers.storage.lookup import ledger_of
from answers.storage.person_references import person_keys
from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Conflict, InvalidInput, Problem
from forms_app.fields.search_terms import Filter
from forms_app.schema.versions import sensitive_keys
from forms_app.selectors.forms import FormRef
from identity.models import Membership, Person
from identity.permissions import Viewer
from identity.selectors.names import names_of

MAX_VIEWS = 30
"""Of one kind, for one person on one form."""
MAX_VIEW_BYTES = 10_000

ViewFilter = Filter | str
"""A field's key alone stands for a filter whose value is asked for when the view is opened."""


@retried_on_deadlock
@writing()
def save_view(
    viewer: Viewer,
    form: FormRef,
    kind: str,
    name: str,
    shared: bool,
    filters: Sequence[ViewFilter],
    layout: dict[str, Any],
) -> ShownView:
    """Saving the same view again changes nothing, so a repeat after a lost reply is safe."""
    allowed = view_rights(viewer, form, kind)
    view = SavedView(form=allowed.rights.form, school_id=viewer.school_id, owner_id=viewer.user_id, kind=kind)
    view.name, view.shared, view.across_schools = name, shared, allowed.rights.spans_schools
    view.member = Membership.objects.filter(school=viewer.school_id, person=viewer.user_id).first()
    allowed.require_to_save(view)
    _set_contents(allowed, view, filters, layout)
    others = _locked_others(view)
    for same in others.filter(name=name):
        if (same.shared, same.filters, same.layout) == (shared, view.filters, layout):
            return shown(allowed, same)
        raise NameTaken(name)
    if others.count() >= MAX_VIEWS:
        message = _("You can save at most %(most)d views here. Delete one first.")
        raise Conflict("too_many_views", message % {"most": MAX_VIEWS})
    view.save()
    return shown(allowed, view)


@retried_on_deadlock
@writing()
def change_view(
    viewer: Viewer,
    view_id: UUID,
    name: str | None = None,
    shared: bool | None = None,
    filters: Sequence[ViewFilter] | None = None,
    layout: dict[str, Any] | None = None,
) -> ShownView:
    """`filters` and `layout` replace what it shows, and come together."""
    allowed, view = visible_view(viewer, view_id)
    view.name, view.shared = name or view.name, view.shared if shared is None else shared
    allowed.require_to_save(view)
    # Only what was asked for, or a rename would share it again while another tab unshares it.
    changes: dict[str, Any] = {"name": view.name} if name else {}
    if shared is not None:
        changes["shared"] = shared
    if filters is not None and layout is not None:
        _set_contents(allowed, view, filters, layout)
        changes |= {"filters": view.filters, "layout": layout, "saved_at": view.saved_at}
    if _locked_others(view).filter(name=view.name).exists():
        raise NameTaken(view.name)
    SavedView.objects.filter(id=view.id).update(**changes)
    return shown(allowed, view)


@retried_on_deadlock
@writing()
def delete_view(viewer: Viewer, view_id: UUID) -> None:
    allowed, view = visible_view(viewer, view_id)
    if not allowed.may_delete(view):
        raise NotYourView
    view.delete()


class NameTaken(Conflict):
    def __init__(self, name: str) -> None:
        super().__init__("name_taken", _("You already have a view named “%(name)s”.") % {"name": name})


def _locked_others(view: SavedView) -> QuerySet[SavedView]:
    """Its owner's other views there. The lock keeps two saves from taking one name, or the last place."""
    Person.objects.select_for_update().filter(id=view.owner_id).values_list("id").first()
    same_place = {
        "form": view.form_id,
        "school_id": view.school_id,
        "owner": view.owner_id,
        "kind": view.kind,
    }
    return SavedView.objects.filter(**same_place).exclude(uuid=view.uuid)


def _set_contents(
    allowed: ViewRights, view: SavedView, filters: Sequence[ViewFilter], layout: dict[str, Any]
) -> None:
    form = allowed.rights.form
    view.filters = without_values([_stored(each) for each in filters], sensitive_keys(form))
    view.layout, view.saved_at = layout, timezone.now()
    allowed.rights.require(ability_to_search(form, view.searched_keys))
    if problem := why_unusable(form, view.searched_keys):
        raise InvalidInput(Problem("", problem))
    with_values = [each for each in filters if isinstance(each, Filter)]
    selection_for(ledger_of(form, view.school_id), Criteria(with_values))
    if len(orjson.dumps([view.filters, layout])) > MAX_VIEW_BYTES:
        message = _("This view is too large to save. Choose fewer values in its filters, or fewer columns.")
        raise InvalidInput(Problem("", message), reason="view_too_large")


def _stored(wanted: ViewFilter) -> dict[str, Any]:
    if isinstance(wanted, str):
        return {"field": wanted}
    parts = asdict(wanted) | {"op": wanted.op.value, "values": list(wanted.values) or None}
    return {name.rstrip("_"): value for name, value in parts.items() if value is not None}


@retried_on_deadlock
@writing()
def erase_people_from_views(people: frozenset[int], school_id: int | None) -> None:
    """Deletes their own views, and those that name them in a filter or in the name.

    Nobody can tell whom a typed text means, so the other views lose those values, and ask for them again.
    """
    in_school = Q() if school_id is None else Q(school_id=school_id) | Q(across_schools=True)
    names = [name for name in names_of(people).values() if len(name) > 1]
    for view in SavedView.objects.filter(in_school).prefetch_related("form"):
        by_id = PEOPLE_COLUMNS | person_keys(view.form)
        compared = (each for each in view.filters if each["field"] in by_id)
        named = {person for each in compared for person in each.get("values", [each.get("value")])}
        is_theirs = view.owner_id in people and school_id in (None, view.school_id)
        if is_theirs or named & people or any(name in view.name for name in names):
            view.delete()
        elif (kept := without_values(view.filters, personal_keys(view.form) - by_id)) != view.filters:
            SavedView.objects.filter(id=view.id, saved_at=view.saved_at).update(filters=kept)


@retried_on_deadlock
@writing()
def erase_views_naming_anyone(views: QuerySet[SavedView]) -> int:
    """Returns their number."""
    naming = [view.id for view in views.prefetch_related("form") if may_name_someone(view, view.form)]
    return sum(views.filter(id__in=some).delete()[0] for some in chunks(naming))
