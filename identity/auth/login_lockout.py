"""Password tries are counted by login name, never by IP address: a whole school shares one."""

import math
from datetime import timedelta

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import TooFast
from identity.models import PasswordTries

MAX_TRIES = 10
WINDOW = timedelta(minutes=15)
BROWSER_COOKIE = "known_browser"
SALT = "identity.login.throttle"
"""Stored counters and browsers' cookies were made with it, so it never changes."""


def counter_of(request: HttpRequest, login_name: str) -> str:
    """Browsers that have logged in under a name are counted apart, so a stranger cannot lock them out."""
    known = constant_time_compare(request.COOKIES.get(BROWSER_COOKIE, ""), _digest("cookie", login_name))
    return _digest("known" if known else "new", login_name)


def mark_browser(request: HttpRequest, response: HttpResponse, login_name: str) -> None:
    response.set_cookie(
        BROWSER_COOKIE,
        _digest("cookie", login_name),
        max_age=timedelta(days=365),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


@retried_on_deadlock
def count_try(counter: str) -> None:
    """Called before the password is checked. It counts in one conditional update, so a race gains no try."""
    now, tries = timezone.now(), PasswordTries.objects.filter(key=counter)
    with writing():
        row, _created = PasswordTries.objects.get_or_create(key=counter)
    with writing():
        tries.filter(since__lte=now - WINDOW).update(since=now, count=0)
        if tries.filter(count__lt=MAX_TRIES).update(count=F("count") + 1):
            return
    minutes = max(1, math.ceil((row.since + WINDOW - now) / timedelta(minutes=1)))
    message = _("Too many wrong passwords. Try again in %(minutes)d min, or ask your admin for a new one.")
    raise TooFast("too_many_tries", message % {"minutes": minutes}, seconds=minutes * 60)


@writing()
def clear(counter: str) -> None:
    # The row stays, since a concurrent `count_try` may be between its two transactions.
    PasswordTries.objects.filter(key=counter).update(since=timezone.now(), count=0)


def counters_of(login_name: str) -> list[str]:
    return [_digest("known", login_name), _digest("new", login_name)]


def _digest(purpose: str, login_name: str) -> str:
    """A keyed hash, since people sometimes type their password into the name field."""
    return salted_hmac(f"{SALT}.{purpose}", login_name, algorithm="sha256").hexdigest()
