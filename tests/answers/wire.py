"""Shorthand for what these tests send and read."""

import io
from datetime import datetime
from unittest import mock

from PIL import Image

from tests.callers import ok

MISSING = "0123456789abcdef" * 2


def eq(key, value):
    return {"field": key, "op": "eq", "value": value}


def any_of(key, *values):
    return {"field": key, "op": "in", "values": values}


def prefix(key, value):
    return {"field": key, "op": "prefix", "value": value}


def between(key, low, high):
    return {"field": key, "op": "range", "from": low, "to": high}


def act(caller, action, answer, **more):
    return caller.post(f"admin/data/{action}", answerId=answer, **more)


def detail(caller, answer):
    return ok(caller.get("admin/data/detail", answerId=answer))


def stats(caller, form, **more):
    return ok(caller.post("admin/data/stats", formUuid=form, **more))


def counts(buckets):
    return [(bucket["value"], bucket["count"]) for bucket in buckets]


def picture(kind="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (4, 4)).save(file, kind)
    return file.getvalue()


def at(moment):
    """Stops the clock at a time in Shanghai."""
    return mock.patch("django.utils.timezone.now", return_value=datetime.fromisoformat(f"{moment}+08:00"))


def reason(reply):
    return reply.json().get("reason")
