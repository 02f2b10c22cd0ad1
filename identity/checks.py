"""Settings that would only fail at someone's login are reported at the start."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error
from django.core.checks import Warning as CheckWarning
from django.utils.module_loading import import_string


def check_login_settings(**kwargs: Any) -> list[CheckMessage]:
    found: list[CheckMessage] = [Error(message, id="identity.E001") for message in _problems()]
    if settings.USERBASE_URL and not settings.CAS_SERVER_URL:
        found.append(
            CheckWarning("With USERBASE_URL but no CAS_SERVER_URL, nobody can log in.", id="identity.W001")
        )
    return found


def _problems() -> Iterator[str]:
    for name in ("CAS_SERVER_URL", "USERBASE_URL"):
        if (url := getattr(settings, name)) and not url.startswith(("http://", "https://")):
            yield f"{name} must start with http:// or https://."
    if settings.CAS_VERSION not in ("2", "3"):
        yield "CAS_VERSION must be 2 or 3."
    if settings.USERBASE_URL and not (settings.USERBASE_APP_KEY and settings.USERBASE_APP_SECRET):
        yield "USERBASE_URL needs USERBASE_APP_KEY and USERBASE_APP_SECRET."
    for position, entry in enumerate(settings.TRUSTED_APPS, 1):
        if not all(entry.strip().partition(":")):
            yield f"Entry {position} of FORMCENTER_TRUSTED_APPS is not key:secret."
    for name in ("DIRECTORY_CLASS", "SIGNER_CLASS"):
        try:
            import_string(getattr(settings, name))
        except ImportError as error:
            yield f"FORMCENTER_{name} names no class: {error}"
