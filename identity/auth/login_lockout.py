"""Password tries are counted by login name, never by IP address: a whole school shares one."""

import math
from datetime import timedelta

from django.db import IntegrityError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from formcenter.db.prepared import prepared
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
    """Called before the password is checked. It writes only over what it has read, so a race gains no try."""
    while not _counted(counter):
        pass


def _counted(counter: str) -> bool:
    now, row = timezone.now(), next(iter(_tries(counter)), None)
    if row is None:
        try:
            with writing():
                PasswordTries.objects.create(key=counter, since=now, count=1)
        except IntegrityError:
            return False
        return True
    since, count = (row.since, row.count) if row.since > now - WINDOW else (now, 0)
    if count >= MAX_TRIES:
        minutes = math.ceil((since + WINDOW - now) / timedelta(minutes=1))
        message = _(
            "Too many wrong passwords. Try again in %(minutes)d min, or ask your admin for a new one."
        )
        raise TooFast("too_many_tries", message % {"minutes": minutes}, seconds=minutes * 60)
    unchanged = PasswordTries.objects.filter(key=counter, since=row.since, count=row.count)
    with writing():
        return bool(unchanged.update(since=since, count=count + 1))


@prepared()
def _tries(counter: str) -> QuerySet[PasswordTries]:
    return PasswordTries.objects.filter(key=counter)


def clear(counter: str) -> None:
    """Call it inside `writing()`."""
    PasswordTries.objects.filter(key=counter).delete()


def counters_of(login_name: str) -> list[str]:
    return [_digest("known", login_name), _digest("new", login_name)]


def _digest(purpose: str, login_name: str) -> str:
    """A keyed hash, since people sometimes type their password into the name field."""
    return salted_hmac(f"{SALT}.{purpose}", login_name, algorithm="sha256").hexdigest()
