"""Another git revision, running beside this code, as the baseline of a ratio."""

import io
import json
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

from benchmarks.callers import Browser
from benchmarks.process import ROOT, ServeProcess
from benchmarks.scratch import second_database
from benchmarks.sites.site import Site

RELEASE_1_0_0 = "a6b7a653ade58a95794f0bc1df3c8c32ec229c5f"
SET_UP = Path(__file__).with_name("set_up.py")


class NoSuchRevisionError(Exception):
    """A shallow clone or a source archive lacks it."""


class Revision(Site):
    """Its own benchmark code makes its people and answers, in `set_up.py`."""

    def __init__(
        self, server: ServeProcess, database: BaseDatabaseWrapper, set_up: subprocess.Popen[str]
    ) -> None:
        super().__init__(server, database)
        self._set_up = set_up

    @cached_property
    def admin(self) -> Browser:
        return Browser(self.pool, *self._ask("admin"))

    def students(self, count: int) -> list[Browser]:
        return [Browser(self.pool, *login) for login in self._ask("students", count)]

    def fill(self, form_uuid: str, answers: int) -> None:
        self._ask("fill", form_uuid, answers)

    def catch_up(self, form_uuid: str) -> None:
        self.fill(form_uuid, 0)

    def _ask(self, *request: object) -> Any:
        requests, replies = self._set_up.stdin, self._set_up.stdout
        assert requests is not None
        assert replies is not None
        print(json.dumps(request), file=requests, flush=True)
        return json.loads(replies.readline())


@contextmanager
def running(revision: str) -> Iterator[Revision]:
    """From git's history, with a data folder and a database of its own, and today's Python packages."""
    archive = subprocess.run(["git", "archive", "--end-of-options", revision], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise NoSuchRevisionError(f"this clone has no revision {revision} to compare with")
    with tempfile.TemporaryDirectory(prefix="formcenter-baseline-") as folder, second_database() as url:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        database = connection.copy()
        database.settings_dict["NAME"] = urlsplit(url).path[1:] or f"{folder}/data/formcenter.sqlite3"
        env = {"FORMCENTER_DATA_DIR": f"{folder}/data", "DATABASE_URL": url, "PYTHONPATH": folder}
        with (
            ServeProcess(env=env, log=Path(folder, "serve.log"), root=Path(folder)) as server,
            subprocess.Popen(
                [sys.executable, "-P", SET_UP],
                env=server.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            ) as set_up,
        ):
            yield Revision(server, database, set_up)
