"""A school that is about to send its parents a link, on this code or on the baseline."""

import json
import secrets
import subprocess
import sys
from dataclasses import dataclass

from urllib3 import HTTPConnectionPool

from benchmarks import survey
from benchmarks.callers import Browser
from benchmarks.process import ROOT, ServeProcess
from benchmarks.rush import families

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
        made = json.loads(subprocess.check_output(script, env=server.env))
    admin = Browser(HTTPConnectionPool("127.0.0.1", server.port), 0, made["admin"], CHOSEN_PASSWORD)
    groups = [{"key": "main", "title": "内容", "fields": FIELDS}]
    form = admin.post("admin/forms", code="launch", name="示例表单", audience=["PARENT"], groups=groups)
    admin.post(f"admin/forms/{form['formUuid']}/publish")
    return School(server, admin, form["formUuid"], made["parents"], made["password"])
