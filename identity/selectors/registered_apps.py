"""The apps that may call: which are registered, and their secrets."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from django.conf import settings
from django.utils.translation import gettext as _

from formcenter.errors import Problem, Unauthorized
from identity.directory import DirectoryDown, directory

logger = logging.getLogger(__name__)

APP_KEY_LENGTH = 64


@dataclass(frozen=True)
class SignedCaller:
    app_key: str

    is_authenticated: ClassVar[bool] = True


def confirmed_caller(app_key: str) -> SignedCaller:
    """A secret in the settings is not enough: the directory must know the app too."""
    try:
        if directory().knows_app(app_key):
            return SignedCaller(app_key)
    except DirectoryDown:
        raise Unauthorized(
            "directory_down", _("The app cannot be confirmed now. Try again shortly.")
        ) from None
    logger.warning("The directory does not know the app %r", app_key)
    raise Unauthorized("app_unconfirmed", _("This app is not registered."))


def secrets_of(app_key: str) -> list[str]:
    pairs = (entry.strip().partition(":") for entry in settings.TRUSTED_APPS)
    return [secret for key, _colon, secret in pairs if key == app_key and secret]


def registration_problems(app_key: str, field: str) -> Iterator[Problem]:
    """Only an app that the directory knows may be given anything."""
    if not directory().knows_app(app_key):
        yield Problem(field, _("The app “%(app)s” is not registered.") % {"app": app_key})
