"""Erasing, and looking for what it may have left."""

import io
import json
import pickle
import subprocess
import zlib
from urllib.parse import urlencode

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from notifications.models import Delivery
from tests.callers import ok


def run(*arguments):
    call_command(*map(str, arguments), stdout=(said := io.StringIO()), stderr=said)
    return said.getvalue()


def erase(caller, *flags):
    return run("erase_person", caller.id, "--no-input", *flags)


def save_draft(author, form, values, **about):
    ok(author.call("PUT", f"answer/draft?{urlencode({'formUuid': form} | about)}", {"values": values}))


def feed(app, admin, form):
    return ok(app.get("changes", schId=admin.school_id, form_uuid=form, size=100))["items"]


def webhooks():
    sent = Delivery.objects.filter(stream__medium="webhook").order_by("seq")
    return [json.loads(bytes(body)) for body in sent.values_list("body", flat=True)]


def places_holding(marker):
    """The tables, and the files of the data folder, that hold it in any case. SQLite's are among them."""
    needle, found = marker.lower().encode(), set()
    with connection.cursor() as cursor:
        for model in apps.get_models():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(model._meta.db_table)}")
            if needle in str(cursor.fetchall()).lower().encode():
                found.add(model._meta.db_table)
    for file in filter(lambda path: path.is_file(), settings.DATA_DIR.rglob("*")):
        if any(needle in content.lower() for content in _contents(file)):
            found.add(file.relative_to(settings.DATA_DIR).parts[0])
    return found


def _contents(file):
    # By another process: closing a file here would drop this one's locks on it.
    yield (raw := subprocess.run(["cat", file], capture_output=True, check=False).stdout)
    if file.suffix == ".djcache":  # its expiry, then its compressed value
        pickle.load(rest := io.BytesIO(raw))
        yield zlib.decompress(rest.read())
