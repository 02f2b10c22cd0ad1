"""The saved views that a person is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils.translation import gettext as _

from answers.models.saved_views import SavedView, without_values
from answers.permissions.saved_views import ViewRights
from formcenter.errors import NotFound
from forms_app.models import Form
from forms_app.permissions import Ability, rights_on
from forms_app.schema.versions import fields_ever, schema_of, sensitive_keys
from forms_app.selectors.forms import FormRef, find_form, live_forms
from forms_app.selectors.open_or_closed import require_ever_published
from identity.permissions import Viewer


@dataclass(frozen=True)
class ShownView:
    view_id: UUID
    name: str
    shared: bool
    mine: bool
    owner_name: str
    may_delete: bool
    filters: list[dict[str, Any]]
    layout: dict[str, Any]
    problem: str | None


def view_rights(viewer: Viewer, form: FormRef, kind: str) -> ViewRights:
    allowed = ViewRights(rights_on(viewer, find_form(viewer.school_id, form)), kind)
    require_ever_published(allowed.rights.form)
    return allowed


def listed_views(allowed: ViewRights) -> list[ShownView]:
    """One's own first, each group in the order of saving."""
    viewer, form = allowed.rights.viewer, allowed.rights.form
    stored = SavedView.objects.filter(form=form, school_id=viewer.school_id, kind=allowed.kind)
    offered = stored.filter(Q(owner=viewer.user_id) | Q(shared=True)).select_related("owner").order_by("id")
    views = [shown(allowed, view) for view in offered if allowed.sees(view)]
    return sorted(views, key=lambda view: not view.mine)


def visible_view(viewer: Viewer, view_id: UUID) -> tuple[ViewRights, SavedView]:
    stored = SavedView.objects.filter(school_id=viewer.school_id, form__in=live_forms(viewer.school_id))
    if view := stored.filter(uuid=view_id).first():
        rights = rights_on(viewer, view.form)
        if Ability.COUNT in rights.abilities and (allowed := ViewRights(rights, view.kind)).sees(view):
            return allowed, view
    raise NotFound("view_not_found", _("This view does not exist any more."))


def shown(allowed: ViewRights, view: SavedView) -> ShownView:
    form = allowed.rights.form
    return ShownView(
        view_id=view.uuid,
        name=view.name,
        shared=view.shared,
        mine=allowed.owns(view),
        owner_name=view.owner.name,
        may_delete=allowed.may_delete(view),
        # A field may have become sensitive since.
        filters=without_values(view.filters, sensitive_keys(form)),
        layout=view.layout,
        problem=why_unusable(form, view.searched_keys),
    )


def why_unusable(form: Form, keys: Sequence[str]) -> str | None:
    current, ever = schema_of(form).fields, fields_ever(form)
    for key in keys:
        if key.startswith("$") or (key in current and current[key].searchable):
            continue
        if key in current:
            message = _(
                "This view uses the question “%(label)s”, which cannot be filtered or counted by now."
            )
        else:
            message = _("This view uses the question “%(label)s”, which is not in the form now.")
        return message % {"label": ever[key].label if key in ever else key}
    return None
