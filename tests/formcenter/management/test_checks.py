"""`check --deploy` and `check_connections`, each run as an operator would."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit

import pytest

from benchmarks.process import ROOT, free_port
from tests.platform import Platform, answering
from tests.servers import database_url

PASSWORD = "private7password"


@pytest.fixture
def run(tmp_path):
    def command(*words, **env):
        own = {"DJANGO_SETTINGS_MODULE": "formcenter.settings", "FORMCENTER_DATA_DIR": str(tmp_path)}
        env = os.environ | own | {"DATABASE_URL": ""} | env
        done = subprocess.run(
            [sys.executable, "manage.py", *words],
            cwd=ROOT,
            env=env,
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert PASSWORD not in done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return command


@pytest.fixture
def check(run):
    """The findings by name. A failure's begins with `FAILED`."""

    def findings(timeout=30, **env):
        done = run("check_connections", f"--timeout={timeout}", **env)
        assert done.returncode == ("FAILED" in done.stdout), done.stderr
        lines = (re.fullmatch(r"(\w+) +(data folder|\w+) *(.*)", line) for line in done.stdout.splitlines())
        return {line[2]: f"{line[1]} {line[3]}".strip() for line in lines}

    return findings


@pytest.fixture
def platform():
    with Platform() as running:
        running.apps.add("formcenter")
        yield running


class Smtp(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        replies = {b"EHLO": b"250-hello\r\n250 AUTH PLAIN", b"AUTH": self.server.verdict}
        with suppress(ConnectionError):
            for line in self.rfile:
                self.wfile.write(replies.get(line[:4].upper(), b"250 noted") + b"\r\n")


@pytest.fixture
def smtp():
    with ThreadingTCPServer(("127.0.0.1", 0), Smtp) as server:
        server.verdict, server.daemon_threads = b"235 welcome", True
        server.url = f"smtp://forms:{PASSWORD}@127.0.0.1:{server.server_address[1]}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def everything_at(port):
    return {
        "REDIS_URL": f"redis://:{PASSWORD}@127.0.0.1:{port}/0",
        "EMAIL_URL": f"smtp://forms:{PASSWORD}@127.0.0.1:{port}",
        "CAS_SERVER_URL": f"http://127.0.0.1:{port}/cas",
        **dict.fromkeys(["USERBASE_URL", "FORMCENTER_S3_ENDPOINT"], f"http://127.0.0.1:{port}"),
        **dict.fromkeys(
            ["USERBASE_APP_KEY", "FORMCENTER_S3_BUCKET", "FORMCENTER_S3_ACCESS_KEY"], "formcenter"
        ),
        **dict.fromkeys(["USERBASE_APP_SECRET", "FORMCENTER_S3_SECRET_KEY"], PASSWORD),
        "FORMCENTER_SECRET_KEY": PASSWORD * 4,
    }


def failed_with(words, findings):
    return {name for name, found in findings.items() if found.startswith("FAILED") and words in found}


REMOTE = {"storage", "Redis", "mail", "CAS", "UserBase"}


def test_production_settings_pass_the_deployment_check(run):
    env = everything_at(free_port()) | {"FORMCENTER_BASE_URL": "https://forms.example.edu"}

    done = run("check", "--deploy", "--fail-level=WARNING", **env)

    assert (done.stdout, done.stderr) == ("System check identified no issues (4 silenced).\n", "")


def test_plain_http_does_not(run):
    assert "security.W012" in run("check", "--deploy").stderr


def test_a_first_start_has_only_its_folder_to_check(check, tmp_path):
    assert check() == {
        "database": "ok It is empty: serve will make the tables.",
        "data folder": "ok",
        "storage": "ok",
    }
    assert list((tmp_path / "uploads").iterdir()) == []


@pytest.mark.django_db(transaction=True)
def test_all_up(check, platform, smtp, redis, s3):
    env = platform.environment | s3.environment | {"FORMCENTER_SECRET_KEY": PASSWORD}

    findings = check(DATABASE_URL=database_url(), REDIS_URL=redis.url, EMAIL_URL=smtp.url, **env)

    assert findings == dict.fromkeys({"database", "data folder", *REMOTE}, "ok")


def test_all_down(check):
    assert failed_with("Nothing listens", check(**everything_at(free_port()))) == REMOTE


def test_all_silent(check, silent):
    findings = check(timeout=1, **everything_at(silent.getsockname()[1]))

    assert failed_with("No reply", findings) >= REMOTE


def test_wrong_secrets(check, platform, smtp, redis, s3):
    smtp.verdict = f"535 not {PASSWORD}".encode()
    env = platform.environment | s3.environment
    env |= dict.fromkeys(
        ["USERBASE_APP_SECRET", "FORMCENTER_S3_SECRET_KEY", "FORMCENTER_SECRET_KEY"], PASSWORD
    )

    findings = check(REDIS_URL=redis.url.replace("//", f"//nobody:{PASSWORD}@"), EMAIL_URL=smtp.url, **env)

    assert failed_with("is refused", findings) == REMOTE - {"CAS"}


def test_wrong_names(check, platform, smtp, s3):
    platform.apps.clear()
    env = platform.environment | s3.environment | {"FORMCENTER_SECRET_KEY": PASSWORD}
    env["FORMCENTER_S3_BUCKET"] = "no-such-bucket"
    env["CAS_SERVER_URL"] = env["CAS_SERVER_URL"].replace("http:", "https:")

    findings = check(
        EMAIL_URL=smtp.url.replace("smtp:", "smtp+tls:"), REDIS_URL=smtp.url.replace("smtp:", "redis:"), **env
    )

    assert "does not confirm our own app key" in findings["UserBase"]
    assert "may not speak TLS" in findings["CAS"]
    assert "no bucket of that name" in findings["storage"]
    assert "STARTTLS" in findings["mail"]
    assert "another kind of service" in findings["Redis"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (answering(200, f"<html><p>{PASSWORD}</p></html>"), "another kind of service"),
        (answering(302, Location="/elsewhere"), "HTTP 302. Redirects are not followed"),
    ],
)
def test_a_platform_behind_the_wrong_address(check, platform, reply, words):
    platform.fault = reply

    assert failed_with(words, check(**platform.environment)) == {"CAS", "UserBase"}


def test_spoilt_files(check, tmp_path):
    for name in ("uploads", "formcenter.sqlite3"):
        (tmp_path / name).write_text("Something else. " * 100)

    findings = check()

    assert findings["database"] == "FAILED The file is not a database. See DATABASE_URL."
    assert "A file is where a folder should be" in findings["storage"]


def test_what_can_be_wrong_with_mysql(check, mysql, silent):
    server = urlsplit(database_url())
    address = server.netloc.rpartition("@")[2]
    cases = {
        f"mysql://nobody:{PASSWORD}@{address}/forms": "is refused",
        f"mysql://{server.netloc}/no_such_database": "no database of that name",
        f"mysql://forms:{PASSWORD}@127.0.0.1:{free_port()}/forms": "Nothing answers",
        f"mysql://forms:{PASSWORD}@127.0.0.1:{silent.getsockname()[1]}/forms": "not in time",
    }

    for url, words in cases.items():
        assert words in check(DATABASE_URL=url)["database"]


def test_a_terminal_without_chinese_does_not_end_a_command(run):
    done = run("shell", "--no-imports", "-c", "print(chr(0x7532))", PYTHONIOENCODING="ascii")

    assert done.stdout == "\\u7532\n"
