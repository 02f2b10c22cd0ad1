"""Two web and two worker machines that share MySQL, Redis and a bucket, and nothing else."""

import io
import os
import subprocess
import sys
from contextlib import ExitStack
from itertools import cycle
from types import SimpleNamespace
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
import requests
from django.db import connection

from benchmarks.process import ROOT
from tests.callers import Caller, ids, ok, refusal
from tests.factories import field
from tests.notifications.dispatching import set_endpoint
from tests.notifications.receiver import Receiver
from tests.servers import Server, database_url, eventually
from tests.spreadsheets.readers import by_calamine

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("mysql")]

PASSWORD = "one for every machine"
SCAN = os.urandom(9 * 1024 * 1024)  # large enough to go to the bucket in parts


class Visitor(Caller):
    """Logs in with a password, and never asks the same machine twice running."""

    def __init__(self, caller, machines):
        self.person, self.id, self.school_id = caller.person, caller.id, caller.school_id
        self.machines, self.session = cycle(machines), requests.Session()
        self.person.username = f"visitor{self.id}"
        self.person.set_password(PASSWORD)
        self.person.save()
        self.send("GET", "/login")
        login = {"username": self.person.username, "password": PASSWORD}
        assert self.send("POST", "/login", data=login).status_code == 302

    def send(self, method, path, **more):
        headers = {"X-CSRFToken": self.session.cookies.get("csrftoken"), "X-Requested-With": "XMLHttpRequest"}
        url = next(self.machines).url + path
        return self.session.request(method, url, headers=headers, allow_redirects=False, timeout=60, **more)

    def call(self, method, path, body=None):
        return self.send(method, f"/api/form/{path}", json=body)

    def get(self, path, **query):
        return self.send("GET", f"/api/form/{path}", params=query)

    def upload(self, name, content):
        stored = ok(self.send("POST", "/api/form/file/upload", files={"file": (name, content)}))
        return {key: stored[key] for key in ("id", "key", "fileName")}


@pytest.fixture
def cluster(redis, s3, tmp_path):
    shared = s3.environment | {
        "REDIS_URL": redis.url,
        "FORMCENTER_SECRET_KEY": "the same on every machine",
        "FORMCENTER_WEBHOOK_HOSTS": "127.0.0.1",
    }
    folders = [tmp_path / name for name in ("worker-1", "worker-2", "web-1", "web-2")]
    with ExitStack() as running:
        machines = [
            running.enter_context(Server("--only", each.name[:-2], FORMCENTER_DATA_DIR=str(each), **shared))
            for each in folders
        ]
        yield SimpleNamespace(workers=machines[:2], webs=machines[2:])
    assert [file for folder in folders for file in folder.rglob("*")] == []


def test_the_main_flow_with_requests_alternating_between_machines(cluster, admin, student, super_admin, app):
    admin, student, root = (Visitor(each, cluster.webs) for each in (admin, student, super_admin))

    def read_by_app(path, **query):
        target = f"/oapi/form/{path}?{urlencode(query | {'schId': admin.school_id})}"
        return [
            requests.get(web.url + target, headers=app.headers(target), timeout=60) for web in cluster.webs
        ]

    form = admin.publish(field("note", searchable=True), field("scan", "upload"))
    scan = student.upload("扫描.pdf", SCAN)
    assert student.get(f"file/{scan['id']}").content == SCAN

    values = {"note": "first", "scan": [scan]}
    first, again = (ok(student.submit(form, values, requestId="sent-twice"))["answerId"] for _ in range(2))
    second = student.answer(form, note="second")
    assert first == again
    assert ids(admin.rows(form)) == [first, second]
    assert ids(admin.rows(form, {"field": "note", "op": "prefix", "value": "second"})) == [second]

    counts = [ok(admin.post("admin/data/stats", formUuid=form)) for _ in range(2)]
    assert [(each["total"], each["cached"]) for each in counts] == [(2, False), (2, True)]

    rows, *_ = by_calamine(admin.post("admin/data/export", formUuid=form).content).values()
    assert len(rows) == 3
    for _ in cluster.webs:
        with ZipFile(
            io.BytesIO(admin.post("admin/data/export/attachments", formUuid=form).content)
        ) as archive:
            assert [archive.read(name) for name in archive.namelist() if name.endswith(".pdf")] == [SCAN]

    assert [reply.status_code for reply in read_by_app("answers", form_uuid=form)] == [404, 404]
    ok(admin.grant(form, app, subscribe=True))
    assert [len(ok(reply)["items"]) for reply in read_by_app("answers", form_uuid=form)] == [2, 2]

    with Receiver() as receiver:
        ok(set_endpoint(root, app, receiver.start().url))
        for number in range(10):
            student.answer(form, note=str(number))
        eventually(lambda: len(receiver.posts) >= 10, 60)
        assert cluster.workers[0].stop() == 0
        student.answer(form, note="for the other worker")
        eventually(lambda: len(receiver.posts) >= 11, 60)

        ok(admin.revoke(form, app))
        student.answer(form, note="unheard")
        assert [refusal(reply)[:2] for reply in read_by_app("answers", form_uuid=form)] == [(404, 2)] * 2
        ok(admin.grant(form, app, subscribe=True))
        student.answer(form, note="heard")
        eventually(lambda: len(receiver.posts) >= 12, 60)
    assert receiver.seqs == [*range(3, 14), 15]

    assert student.send("POST", "/logout").status_code == 302
    assert [student.get("me").status_code for _ in cluster.webs] == [401, 401]


def test_a_sheet_is_uploaded_started_and_imported_on_different_machines(cluster, admin):
    admin = Visitor(admin, cluster.webs)
    form = admin.publish(field("size", "number", label="尺码"))
    sheet = {"file": ("sizes.csv", "尺码\n150\nlarge\n160\n".encode())}
    target = {"kind": "answers", "target": form}
    job = "admin/imports/" + ok(admin.send("POST", "/api/form/admin/imports", files=sheet, data=target))["id"]

    ok(admin.post(f"{job}/start", skipBadRows=True))

    eventually(lambda: ok(admin.get(job))["state"] == "done", 60)
    assert [row["values"] for row in admin.rows(form)] == [{"size": 150}, {"size": 160}]
    assert "large" in str(by_calamine(admin.get(f"{job}/marked").content))


def test_machines_that_start_together_migrate_one_at_a_time(tmp_path):
    def migrate(machine):
        env = {
            "DJANGO_SETTINGS_MODULE": "formcenter.settings",
            "DATABASE_URL": f"{database_url()}_empty",
            "FORMCENTER_DATA_DIR": str(tmp_path / machine),
        }
        command = [sys.executable, "manage.py", "migrate"]
        return subprocess.Popen(command, cwd=ROOT, env=os.environ | env, stdout=subprocess.PIPE, text=True)

    name = f"{connection.settings_dict['NAME']}_empty"
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
        machines = [migrate(machine) for machine in "abc"]
        said = [machine.communicate()[0] for machine in machines]
        cursor.execute(f"DROP DATABASE {name}")

    assert [machine.returncode for machine in machines] == [0, 0, 0]
    assert sorted("No migrations to apply" in each for each in said) == [False, True, True]
