"""What admins see of deliveries and receivers."""

from django.db.models import Q, QuerySet

from forms_app.permissions import Ability, require
from forms_app.selectors.forms import anonymous_forms
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from notifications.models import Delivery, Endpoint, Robot
from notifications.models.deliveries import TO_A_PERSON
from notifications.models.notices import DECISIONS


def visible_deliveries(viewer: Viewer) -> QuerySet[Delivery]:
    """The school's, or all on the platform. No bodies: managing access gives no right to read answers."""
    require(viewer, Ability.ADMINISTER)
    # These would reveal who has not answered an anonymous form, and who sent a request and how it ended.
    revealing = TO_A_PERSON & (Q(form__in=anonymous_forms().values("uuid")) | Q(type__in=DECISIONS))
    deliveries = Delivery.objects.exclude(revealing).defer("body").order_by("-time", "-seq")
    return deliveries if viewer.school_id == PLATFORM else deliveries.filter(school_id=viewer.school_id)


def visible_endpoints(viewer: Viewer) -> QuerySet[Endpoint]:
    require(viewer, Ability.CROSS_SCHOOLS)
    return Endpoint.objects.all()


def visible_robots(viewer: Viewer) -> QuerySet[Robot]:
    require(viewer, Ability.ADMINISTER)
    return Robot.objects.filter(school_id=viewer.school_id)
