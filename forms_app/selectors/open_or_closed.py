"""Whether a form is open: published, not disabled, and between its opening time and its deadline."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from formcenter.errors import Conflict, Refusal
from forms_app.models import Form, FormStatus
from forms_app.schema.settings import settings_of
from forms_app.selectors.forms import FormNotFound


def require_ever_published(form: Form) -> None:
    if form.status == FormStatus.DRAFT:
        raise Conflict("not_published", _("This form has not been published."))


def require_published(form: Form) -> None:
    require_ever_published(form)
    if form.status == FormStatus.DISABLED:
        raise Conflict("disabled", _("This form has been disabled."))


def require_open(form: Form) -> None:
    if not form.live:
        raise FormNotFound(form.uuid)
    require_published(form)
    settings, now = settings_of(form), timezone.now()
    if settings.opens_at and now < settings.opens_at:
        raise Conflict(
            "not_open", _("This form opens at %(time)s.") % {"time": shown_time(settings.opens_at)}
        )
    if settings.closes_at and now >= settings.closes_at:
        raise Conflict(
            "closed", _("This form closed at %(time)s.") % {"time": shown_time(settings.closes_at)}
        )


def is_open(form: Form) -> bool:
    try:
        require_open(form)
    except Refusal:
        return False
    return True


def require_taking_answers(form: Form) -> None:
    """A lookup form's window says when families read it. Staff import its rows at any time."""
    if form.live and settings_of(form).lookup:
        return require_ever_published(form)
    return require_open(form)


def shown_time(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}"
