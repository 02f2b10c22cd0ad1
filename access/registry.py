from collections.abc import Iterator

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from identity.directory import directory

APP_KEY_LENGTH = 64


def registration_problems(app_key: str, field: str) -> Iterator[Problem]:
    """Only an app that the directory knows may be given anything."""
    if not directory().knows_app(app_key):
        yield Problem(field, _("The app “%(app)s” is not registered.") % {"app": app_key})
