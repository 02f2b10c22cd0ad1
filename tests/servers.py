"""A real `formcenter serve` on the test's own database, uploads and cache.

The test needs `django_db(transaction=True)`, so that the server sees what factories and callers have made:

    with Server(FORMCENTER_WEBHOOK_HOSTS="127.0.0.1") as server:
        server.session(student).post(f"{server.url}/api/form/answer/submit", json=...)
"""

import time
from urllib.parse import quote

import requests
from django.conf import settings
from django.db import connection
from django.utils.crypto import get_random_string

from benchmarks.process import ServeProcess


def database_url():
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{database['NAME']}"
    login = f"{quote(database['USER'], safe='')}:{quote(database['PASSWORD'], safe='')}"
    return f"mysql://{login}@{database['HOST']}:{database['PORT'] or 3306}/{database['NAME']}"


def eventually(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return found


class Server(ServeProcess):
    """Takes the flags of `serve`, such as `"--only", "worker"`, and settings as environment variables."""

    def __init__(self, *flags, **env):
        defaults = {
            "DJANGO_SETTINGS_MODULE": "tests.served_settings",
            "DATABASE_URL": database_url(),
            "FORMCENTER_DATA_DIR": str(settings.DATA_DIR),
            "FORMCENTER_TRUSTED_APPS": ",".join(settings.TRUSTED_APPS),
        }
        log = settings.DATA_DIR / f"serve-{get_random_string(8)}.log"
        super().__init__("--no-migrate", "--processes", "1", *flags, env=defaults | env, log=log)

    def __exit__(self, *error):
        super().__exit__(*error)
        print(self.log.read_text())  # noqa: T201 (pytest shows it when the test fails)

    def session(self, caller):
        """A `requests` session that is logged in as a `tests.callers.Caller`."""
        session, token = requests.Session(), get_random_string(32)
        session.cookies.update({"sessionid": caller.client.cookies["sessionid"].value, "csrftoken": token})
        session.headers.update({"X-CSRFToken": token, "X-Requested-With": "XMLHttpRequest"})
        return session
