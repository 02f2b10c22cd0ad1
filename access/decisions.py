"""Every decision on what an app may read or subscribe to. Nothing here is cached."""

import logging
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, Subquery

from access.models import Grant, Ownership
from access.reasons import refusal_reason
from formcenter.db.prepared import prepared
from forms_app.models import Form
from forms_app.permissions import Permit
from forms_app.selectors.forms import FormNotFound, live_forms
from identity.models import RegisteredApp
from identity.models.roles import PLATFORM
from identity.selectors.registered_apps import SignedCaller, confirmed_caller

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subscription:
    app_key: str
    grant_version: int
    may_read: bool


def resolve_signed_caller(app_key: str) -> SignedCaller:
    """The app behind a key. Unauthorized unless the directory confirms it."""
    return confirmed_caller(app_key)


def readable_forms(caller: SignedCaller, school_id: int, uuid: UUID | None = None) -> QuerySet[Form]:
    """The rule for reading: a live form of that school or the platform, owned by the app or granted to it.

    For one form, pass its `uuid`: filtering the result would first collect all of the app's forms.
    """
    of_app = Q(app_key=caller.app_key) & (Q() if uuid is None else Q(form__uuid=uuid))
    granted = Grant.objects.reading().filter(of_app, school_id=school_id).values("form")
    owned = Ownership.objects.filter(of_app, form_school_id__in=[school_id, PLATFORM]).values("form")
    return live_forms(school_id).filter(id__in=_Collected(granted.union(owned)))


class _Collected(Subquery):
    """As a derived table, MySQL runs a union once. Otherwise it runs it for each form."""

    template = "(SELECT * FROM (%(subquery)s) AS collected)"


def names_of_readers(form: Form, school_id: int, **signal: Any) -> list[str]:
    """The apps that may read a form. An outside directory gives no names, so then it returns their keys."""
    keys = sorted(key for (key,) in _reading_keys(form.id, school_id))
    names = dict(RegisteredApp.objects.filter(key__in=keys).values_list("key", "name")) if keys else {}
    return [names.get(key, key) for key in keys]


@prepared(True)
def _reading_keys(form_id: int, school_id: int) -> QuerySet[Grant, Any]:
    granted = Grant.objects.reading().filter(form=form_id, school_id=school_id).values_list("app_key")
    return granted.union(Ownership.objects.filter(form=form_id).values_list("app_key"))


def require_read(caller: SignedCaller, school_id: int, form_uuid: UUID) -> Permit:
    try:
        return Permit(readable_forms(caller, school_id, form_uuid).get(), school_id)
    except Form.DoesNotExist:
        raise _refusal("read", caller, school_id, form_uuid) from None


def require_subscribe(caller: SignedCaller, school_id: int, form_uuid: UUID) -> Subscription:
    for subscription in list_enabled_subscriptions(form_uuid, school_id):
        if subscription.app_key == caller.app_key:
            return subscription
    raise _refusal("subscribe to", caller, school_id, form_uuid)


def list_enabled_subscriptions(form_uuid: UUID, answer_school_id: int) -> list[Subscription]:
    """Sorted by app key. It takes one query, because it runs for every change of an answer."""
    return [
        Subscription(app_key, version, may_read=read_allowed or app_key == owner)
        for app_key, version, read_allowed, owner in sorted(_subscribing(form_uuid, answer_school_id))
    ]


@prepared(PLATFORM, True)
def _subscribing(form_uuid: UUID, answer_school_id: int) -> QuerySet[Grant, Any]:
    return Grant.objects.filter(
        form__uuid=form_uuid,
        form__live=True,
        form__school_id__in=[answer_school_id, PLATFORM],
        school_id=answer_school_id,
        enabled=True,
        subscribe_allowed=True,
    ).values_list("app_key", "version", "read_allowed", "form__ownership__app_key")


def _refusal(verb: str, caller: SignedCaller, school_id: int, form_uuid: UUID) -> FormNotFound:
    """Every refusal looks the same. Only the log says whether the form is missing or forbidden."""
    reason = refusal_reason(caller.app_key, school_id, form_uuid)
    logger.warning(
        "App %s may not %s form %s in school %d: %s", caller.app_key, verb, form_uuid.hex, school_id, reason
    )
    return FormNotFound(form_uuid.hex)
