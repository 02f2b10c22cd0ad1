"""The text of a reminder. It is in the site's language, because the readers' language is not known."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from forms_app.models import Form
from forms_app.schema.periods import deadline
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from identity.selectors.rosters import Member


def mail_text(form: Form, names: Iterable[str]) -> tuple[str, str]:
    """The subject line and the body."""
    with translation.override(settings.LANGUAGE_CODE):
        params = {"form": _name_of(form), "names": "、".join(names)}
        if settings_of(form).lookup:
            waiting = _("“%(form)s” is ready to be looked at for: %(names)s")
        else:
            waiting = _("“%(form)s” has not been answered yet for: %(names)s")
        lines = [waiting % params, *_deadline_and_link(form)]
        return _("Reminder: %(form)s") % params, "\n\n".join(lines)


def robot_text(form: Form, reminded: Sequence[Member]) -> str:
    """Counts only, since anyone may be in the group. The classes come last, where a long text is cut."""
    with translation.override(settings.LANGUAGE_CODE):
        params = {"form": _name_of(form), "count": len(reminded)}
        by_class = Counter(member.class_name for member in reminded if member.class_name)
        if settings_of(form).anonymous:  # a small class's count would name its pupils
            by_class.clear()
        if settings_of(form).lookup:
            headline = _("[Form Center] Reminded to look at “%(form)s”: %(count)d")
        else:
            headline = _("[Form Center] Reminded to answer “%(form)s”: %(count)d")
        return "\n".join(
            [
                headline % params,
                *_deadline_and_link(form),
                *(f"{name}: {count}" for name, count in by_class.items()),
            ]
        )


def _name_of(form: Form) -> str:
    return " ".join(schema_of(form).name.split())  # on one line, as a mail header must be


def _deadline_and_link(form: Form) -> Iterator[str]:
    if end := deadline(settings_of(form)):
        yield _("Deadline: %(time)s") % {"time": f"{timezone.localtime(end):%Y-%m-%d %H:%M}"}
    if settings.BASE_URL:
        yield settings.BASE_URL + reverse("fill-by-uuid", args=[form.uuid])
