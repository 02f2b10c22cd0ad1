"""Fetching a form for someone who works on it. Each lookup checks their rights."""

from uuid import UUID

from django.db.models import Q, QuerySet

from forms_app.dictionaries.references import with_references
from forms_app.models import Form, FormVersion
from forms_app.permissions import (
    AUTHORING,
    WORKING_ON_FORMS,
    Ability,
    FormRights,
    forms_open_to,
    may,
    may_change,
    require,
    rights_on,
)
from forms_app.schema.versions import VersionNotFound
from forms_app.selectors.forms import FormNotFound, current_versions, live_forms
from forms_app.selectors.keywords import mentioning
from identity.models.roles import PLATFORM
from identity.permissions import Viewer


def listed_forms(viewer: Viewer, *, deleted: bool = False) -> QuerySet[Form]:
    """The school's and the platform's, or the school's bin; the last changed first."""
    in_bin = Form.objects.filter(school_id=viewer.school_id, live=None).defer("groups")
    forms = in_bin if deleted else live_forms(viewer.school_id)
    return forms.filter(forms_open_to(viewer, Ability.VIEW)).order_by("-updated_at", "-id")


def forms_at_hand(viewer: Viewer, keyword: str = "") -> QuerySet[Form]:
    """The live forms that the viewer may view or count, the last changed first.

    Counting shows nothing of a draft, so it finds a form only by its published name.
    """
    require(viewer, *WORKING_ON_FORMS)
    forms, ways = live_forms(viewer.school_id), []
    if may(viewer, *AUTHORING):
        ways.append(forms_open_to(viewer, Ability.VIEW) & mentioning(keyword))
    if may(viewer, Ability.COUNT):
        named = Q(id__in=current_versions(forms).filter(mentioning(keyword)).values("form"))
        ways.append(forms_open_to(viewer, Ability.COUNT) & (named if keyword else Q(version__gt=0)))
    return forms.filter(Q(*ways, _connector=Q.OR)).order_by("-updated_at", "-id")


def visible_form(viewer: Viewer, uuid: UUID) -> Form:
    return form_for(viewer, uuid, Ability.VIEW).form


def editable_form(viewer: Viewer, uuid: UUID) -> Form:
    return form_for(viewer, uuid, Ability.DESIGN).form


def form_for(viewer: Viewer, uuid: UUID, *any_of: Ability) -> FormRights:
    """A live form with its draft."""
    return _fetched(viewer, live_forms(viewer.school_id).defer(None), uuid, *any_of)


def form_with_any_ability(viewer: Viewer, uuid: UUID) -> FormRights:
    """A live form without its draft, for what all who work on it may know: its state and its link."""
    return _fetched(viewer, live_forms(viewer.school_id), uuid, Ability.COUNT, Ability.VIEW, Ability.SHARE)


def version_as_draft(viewer: Viewer, uuid: UUID, number: int) -> FormVersion:
    """Not to be saved: its groups refer to dictionaries again."""
    form = visible_form(viewer, uuid)
    if not 0 < number <= form.version:
        raise VersionNotFound(number)
    version = form.versions.get(number=number)
    version.groups = with_references(form, version)
    return version


def deleted_form(viewer: Viewer, uuid: UUID) -> Form:
    schools = {school for school in (viewer.school_id, PLATFORM) if may_change(viewer, school)}
    return _fetched(viewer, Form.objects.filter(school_id__in=schools, live=None), uuid, Ability.DESIGN).form


def locked(form: Form) -> Form:
    """Reads the form again, and locks it until the transaction ends."""
    return _one(Form.objects.select_for_update().filter(pk=form.pk, live=form.live), form.uuid)


def _fetched(viewer: Viewer, forms: QuerySet[Form], uuid: UUID, *any_of: Ability) -> FormRights:
    require(viewer, *any_of)
    rights = rights_on(viewer, _one(forms, uuid))
    rights.require(*any_of)
    return rights


def _one(forms: QuerySet[Form], uuid: UUID) -> Form:
    form = forms.filter(uuid=uuid).first()
    if form is None:
        raise FormNotFound(uuid)
    return form
