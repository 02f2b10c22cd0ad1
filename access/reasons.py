"""Why `access.decisions` refused an app. The reasons are for operators, never for the caller."""

from uuid import UUID

from django.db import models
from django.utils.translation import gettext_lazy as _

from access.models import Grant
from forms_app.models import Form
from identity.models.roles import PLATFORM


class Reason(models.TextChoices):
    FORM_MISSING = "form_missing", _("No form has this uuid.")
    FORM_DELETED = "form_deleted", _("The form is deleted.")
    OTHER_SCHOOL = "other_school", _("The form belongs to another school.")
    NO_GRANT = "no_grant", _("The app has no grant for this form in this school.")
    GRANT_REVOKED = "grant_revoked", _("The app's grant is revoked.")
    NOT_IN_GRANT = "not_in_grant", _("The app's grant does not allow this.")


def refusal_reason(app_key: str, school_id: int, form_uuid: UUID) -> Reason:
    # Both are read whatever the reason, so that no refusal is quicker than another.
    form = Form.objects.filter(uuid=form_uuid).values("live", "school_id").first()
    grant = Grant.objects.filter(id=Grant.id_for(form_uuid, school_id, app_key)).values("enabled").first()
    if form is None:
        return Reason.FORM_MISSING
    if not form["live"]:
        return Reason.FORM_DELETED
    if form["school_id"] not in (school_id, PLATFORM):
        return Reason.OTHER_SCHOOL
    if grant is None:
        return Reason.NO_GRANT
    return Reason.NOT_IN_GRANT if grant["enabled"] else Reason.GRANT_REVOKED
