"""Against django-cas-server, an implementation that is not ours, each side in a process of its own."""

import subprocess
import sys
from urllib.parse import quote

import lxml.html
import pytest
import requests

from identity.models.roles import Role
from tests.callers import ok
from tests.identity.browsing import SCRIPT
from tests.servers import Server, eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def cas_url(tmp_path_factory):
    command = [sys.executable, "-m", "tests.identity.auth.cas_server_process", tmp_path_factory.mktemp("cas")]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}/cas/"
        finally:
            process.terminate()


def log_in(link, name):
    browser = requests.Session()
    page = browser.get(link)
    fields = dict(lxml.html.fromstring(page.content).forms[0].form_values())
    return browser, browser.post(page.url, fields | {"username": name, "password": "secret"})


@pytest.mark.parametrize("version", ["3", "2"])
def test_login_and_both_ways_of_logging_out(cas_url, platform, version):
    user = platform.enrol(9, [Role.TEACHER], name="示例 教师")
    environment = platform.environment | {"CAS_SERVER_URL": cas_url, "CAS_VERSION": version}

    with Server("--only", "web", **environment) as server:
        link, me = f"{server.url}/api/form/people?keyword={quote('示例 教')}", f"{server.url}/api/form/me"
        browser, landing = log_in(link, f"wang.{user['id']}")
        assert landing.url == link
        assert [found["userId"] for found in ok(landing)["items"]] == [user["id"]]

        browser.get(f"{cas_url}logout")
        eventually(lambda: browser.get(me, headers=SCRIPT).status_code == 401)

        browser, landing = log_in(me, str(user["id"]))
        assert ok(landing)["userId"] == user["id"]
        browser.post(f"{server.url}/logout", {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert browser.get(me).url.startswith(f"{cas_url}login")

        _browser, page = log_in(me, "stranger.404")
        assert (page.status_code, len(page.history)) == (403, 1)
