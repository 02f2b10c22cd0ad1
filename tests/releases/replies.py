"""Asking an installation a question, and comparing its reply with a stored one."""

import json
from hashlib import sha256

from identity.models import Person
from tests.callers import App, Caller
from tests.spreadsheets.readers import by_calamine

PASSING = {"computedAt"}


def reply_to(who, method, path, arguments):
    """As it can be kept in JSON."""
    caller = App(who) if isinstance(who, str) else Caller(Person.objects.get(id=who), None)
    reply = getattr(caller, method)(path, **arguments)
    content, kind = reply.getvalue(), reply["Content-Type"]
    assert reply.status_code == 200, (path, content)
    if "json" in kind:
        return json.loads(content, object_hook=lambda it: {key: it[key] for key in it if key not in PASSING})
    if "spreadsheet" in kind:
        return json.loads(json.dumps(list(by_calamine(content).values()), default=str))
    return content.decode() if "csv" in kind else sha256(content).hexdigest()


def as_far_as(stored, reply):
    """The reply without the keys that a later release has added. An answer's values get no such leave."""
    if isinstance(stored, dict) and isinstance(reply, dict):
        shared = [key for key in stored if key in reply]
        return {key: reply[key] if key == "values" else as_far_as(stored[key], reply[key]) for key in shared}
    if isinstance(stored, list) and isinstance(reply, list) and len(stored) == len(reply):
        return list(map(as_far_as, stored, reply))
    return reply
