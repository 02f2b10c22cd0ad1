"""What admins see of deliveries and receivers, and what a person is reminded of."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from answers.permissions.filling import notifies_guardians
from answers.permissions.relations import Relations
from forms_app.permissions import Ability, require
from forms_app.schema.periods import deadline
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from forms_app.selectors.forms import anonymous_forms
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from notifications.models import Delivery, Endpoint, Medium, Robot
from notifications.reminders.pending import pending_in_family


def visible_deliveries(viewer: Viewer) -> QuerySet[Delivery]:
    """The school's, or all on the platform. No bodies: managing access gives no right to read answers."""
    require(viewer, Ability.ADMINISTER)
    # On an anonymous form, a reminder mail would reveal who has not answered.
    revealing = Q(stream__medium=Medium.EMAIL, form__in=anonymous_forms().values("uuid"))
    deliveries = Delivery.objects.exclude(revealing).defer("body").order_by("-time", "-seq")
    return deliveries if viewer.school_id == PLATFORM else deliveries.filter(school_id=viewer.school_id)


def visible_endpoints(viewer: Viewer) -> QuerySet[Endpoint]:
    require(viewer, Ability.CROSS_SCHOOLS)
    return Endpoint.objects.all()


def visible_robots(viewer: Viewer) -> QuerySet[Robot]:
    require(viewer, Ability.ADMINISTER)
    return Robot.objects.filter(school_id=viewer.school_id)


@dataclass(frozen=True, kw_only=True)
class Notice:
    form_uuid: UUID
    name: str
    subject_id: int
    subject_name: str
    closes_at: datetime | None
    reminded_at: datetime
    lookup: bool


def notices_for(viewer: Viewer) -> list[Notice]:
    """The pending reminders about this person and their children, newest first."""
    notices = [
        Notice(
            form_uuid=form.uuid,
            name=schema_of(form).name,
            subject_id=each.subject_id,
            subject_name=each.subject.name,
            closes_at=deadline(settings_of(form)),
            reminded_at=each.time,
            lookup=settings_of(form).lookup,
        )
        for form, each in pending_in_family(Relations(viewer))
        if each.subject_id == viewer.user_id or notifies_guardians(form)
    ]
    return sorted(notices, key=lambda notice: (notice.reminded_at, -notice.subject_id), reverse=True)
