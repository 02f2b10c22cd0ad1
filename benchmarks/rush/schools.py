"""A school that is about to send its parents a link, on this release or on 1.0.0."""

import io
import json
import secrets
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from urllib3 import HTTPConnectionPool

from benchmarks import survey
from benchmarks.callers import Browser
from benchmarks.process import ROOT, ServeProcess
from benchmarks.rush import families
from benchmarks.scratch import second_database

RELEASE_1_0_0 = "a6b7a653ade58a95794f0bc1df3c8c32ec229c5f"
CHOSEN_PASSWORD = secrets.token_hex()
FIELDS = [*survey.FIELDS, {"key": "photo", "type": "image", "label": "照片"}]


@dataclass(frozen=True)
class School:
    server: ServeProcess
    admin: Browser
    form_uuid: str
    parents: list[str]
    password: str

    def stored_answers(self) -> set[str]:
        query = {"formUuid": self.form_uuid, "format": "csv", "columns": ["$answerId"]}
        return set(self.admin.send("POST", "admin/data/export", query).data.decode().split()[1:])


def new_school(server: ServeProcess, parents: int, passwords: str = "default") -> School:
    """`passwords` is `first`, or the hasher of those that the parents chose."""
    if server.root == ROOT:
        made = families.make_school(parents, CHOSEN_PASSWORD, passwords)
    else:
        script = [sys.executable, families.__file__, str(parents), CHOSEN_PASSWORD, passwords]
        made = json.loads(subprocess.check_output(script, env=server.env | {"PYTHONPATH": str(server.root)}))
    admin = Browser(HTTPConnectionPool("127.0.0.1", server.port), 0, made["admin"], CHOSEN_PASSWORD)
    groups = [{"key": "main", "title": "内容", "fields": FIELDS}]
    form = admin.post("admin/forms", code="launch", name="示例表单", audience=["PARENT"], groups=groups)
    admin.post(f"admin/forms/{form['formUuid']}/publish")
    return School(server, admin, form["formUuid"], made["parents"], made["password"])


def has_first_release() -> bool:
    """A shallow clone or a source archive lacks it."""
    return (
        subprocess.run(["git", "cat-file", "-e", RELEASE_1_0_0], cwd=ROOT, capture_output=True).returncode
        == 0
    )


@contextmanager
def first_release() -> Iterator[ServeProcess]:
    """From git's history, with a data folder and a database of its own."""
    with tempfile.TemporaryDirectory(prefix="formcenter-1.0.0-") as folder, second_database() as database:
        archive = subprocess.check_output(["git", "archive", RELEASE_1_0_0], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        env = {
            "DJANGO_SETTINGS_MODULE": "formcenter.settings",
            "FORMCENTER_DATA_DIR": f"{folder}/data",
            "DATABASE_URL": database,
        }
        with ServeProcess(env=env, log=Path(folder, "serve.log"), root=Path(folder)) as server:
            yield server
