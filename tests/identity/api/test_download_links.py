"""An Android web view fetches a file's address, then hands it to a program that has no cookie."""

import logging
import re
from collections import Counter
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from formcenter.monitoring.logs import JsonFormatter
from identity.auth.download_tickets import MAX_FETCHES
from identity.models import AuditEntry, Person
from identity.models.roles import Role
from identity.tasks import sweep_logins
from tests.answers.wire import eq, picture
from tests.callers import ok, refusal
from tests.factories import field

WECHAT = {"User-Agent": "Mozilla/5.0 (Linux; Android 13; wv) Mobile Safari/537.36 MicroMessenger/8.0.49"}
SAVE_BY_THEMSELVES = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/126.0.0.0 Safari/537.36",
    "Mozilla/5.0 (Windows NT 10.0; WOW64) Chrome/122.0.0.0 MicroMessenger/7.0.20 WindowsWechat",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Mobile/15E148 Safari/604.1",
]
EXPIRED = "下载链接已失效"


@pytest.fixture
def form(admin, student):
    form = admin.publish(field("card", searchable=True, sensitive=True), field("scan", "upload"), name="报名")
    student.answer(form, card="A1234", scan=[student.upload("张三病历.pdf", b"scan")])
    student.answer(form, card="B5678")
    return form


def ask(caller, form, headers=WECHAT, **more):
    body = {"formUuid": form, "format": "csv", "columns": ["card"]} | more
    return caller.call("POST", "admin/data/export?link=true", body, headers=headers)


def link(caller, form, headers=WECHAT, **more):
    return ok(ask(caller, form, headers, **more))["url"]


def has_expired(reply):
    return reply.status_code == 404 and EXPIRED in reply.content.decode()


def test_a_phones_link_gives_the_same_file_without_a_cookie(admin, form):
    url = link(admin, form, filters=[eq("card", "A1") | {"op": "prefix"}], reveal=True)

    fetched = [admin.client.get(url), Client(enforce_csrf_checks=True).get(url)]

    assert re.fullmatch(r"/download/export-\d{8}-\d{6}\.csv\?ticket=[\w-]{43}", url)
    assert [each.getvalue().decode("utf-8-sig").split() for each in fetched] == [["card", "A1234"]] * 2
    assert (Client().head(url).status_code, fetched[1]["Cache-Control"]) == (200, "no-store")


def test_each_copy_of_the_file_is_logged_and_there_are_only_a_few(admin, form):
    url = link(admin, form, filters=[eq("card", "A1") | {"op": "prefix"}], reveal=True)
    logged = AuditEntry.objects.filter(action__regex="^(sensitive|answers)", operator=admin.id)

    for copies in range(1, MAX_FETCHES + 1):
        assert (Client().head(url).status_code, Client().get(url).status_code) == (200, 200)
        assert Counter(logged.values_list("action", flat=True)) == dict.fromkeys(
            ["answers.exported", "sensitive.revealed", "sensitive.searched"], copies
        )

    assert has_expired(Client().get(url))
    assert not Session.objects.filter(session_data__contains="prefix").exists()


def test_the_file_is_in_the_language_of_the_page_and_the_school_that_it_named(super_admin, admin, form):
    body, headers = {"formUuid": form, "format": "csv"}, WECHAT | {"Accept-Language": "en"}
    path = f"admin/data/export?schId={admin.school_id}&link=true"

    url = ok(super_admin.call("POST", path, body, headers=headers))["url"]

    assert Client().get(url).getvalue().decode("utf-8-sig").startswith("Answer ID,")


def test_an_attachments_link_does_not_hold_its_name(admin, form):
    file = admin.rows(form)[0]["values"]["scan"][0]["id"]

    url = ok(admin.call("GET", f"file/{file}?link=true", headers=WECHAT))["url"]

    assert re.fullmatch(r"/download/file-[\d-]+\.pdf\?ticket=[\w-]+", url)
    assert Client().get(url).getvalue() == b"scan"


def test_a_pictures_link_saves_it_instead_of_showing_it(student):
    file = student.upload("a.png", picture())["id"]

    url = ok(student.call("GET", f"file/{file}?link=true"))["url"]

    assert student.client.get(url)["Content-Disposition"] == 'attachment; filename="a.png"'


@pytest.mark.parametrize("agent", SAVE_BY_THEMSELVES)
def test_any_other_link_works_only_in_the_login_that_made_it(admin, super_admin, form, agent):
    url = link(admin, form, {"User-Agent": agent})

    assert has_expired(Client().get(url, headers=WECHAT))
    assert has_expired(super_admin.client.get(url))
    assert admin.client.get(url).status_code == 200


def test_a_link_ends_after_three_minutes_and_at_logout(admin, form):
    url = link(admin, form)

    with patch.object(timezone, "now", return_value=timezone.now() + timedelta(minutes=3)):
        assert has_expired(Client().get(url))
    assert has_expired(Client().get(url[:-1]))
    assert has_expired(Client().get(url.replace("export-", "file-")))  # which would jump the exports' queue
    assert Client().get(url).status_code == 200
    admin.client.logout()
    assert has_expired(Client().get(url))


def test_the_sweep_removes_the_filters_of_a_link_that_has_ended(admin, form):
    link(admin, form, filters=[eq("card", "A1234") | {"op": "prefix"}])
    kept = Session.objects.filter(session_data__contains="A1234")
    assert kept.exists()

    with patch.object(timezone, "now", return_value=timezone.now() + timedelta(minutes=4)):
        sweep_logins.call_local()

    assert not kept.exists()


def test_a_link_to_sensitive_values_ends_with_the_right_to_reveal_them(admin, person, form):
    colleague = person(Role.TEACHER)
    ok(admin.share(form, (colleague, "handle")))
    masked, full = link(colleague, form), link(colleague, form, reveal=True)

    ok(admin.share(form, (colleague, "read")))

    assert [Client().get(url).status_code for url in (masked, full)] == [200, 403]


def test_a_link_ends_when_its_maker_is_disabled(admin, form):
    url = link(admin, form)

    Person.objects.filter(id=admin.id).update(is_active=False)

    assert has_expired(Client().get(url))


def test_a_link_ends_with_the_right_that_it_was_made_under(admin, person, form):
    colleague = person(Role.TEACHER)
    ok(admin.share(form, (colleague, "read")))
    url = link(colleague, form)

    ok(admin.share(form))

    assert Client().get(url).status_code == 403


def test_no_log_has_the_ticket_even_if_the_fetch_fails(admin, form, caplog):
    caplog.set_level(logging.INFO, "formcenter.requests")
    url, stranger = link(admin, form), Client(raise_request_exception=False)

    fetched = stranger.get(url)
    with patch("answers.api.export.views.export_answers", side_effect=ValueError(url)):
        failed = stranger.get(url)

    lines = "".join(map(JsonFormatter().format, caplog.records))
    assert (fetched.status_code, failed.status_code, lines.count("/download/<str:name>")) == (200, 500, 2)
    assert url.partition("=")[2] not in lines + str(list(AuditEntry.objects.values()))


def test_neither_a_login_nor_a_ticket_passes_for_the_other(admin, form):
    stranger = Client(headers={"X-Requested-With": "XMLHttpRequest"})
    stranger.cookies["sessionid"] = link(admin, form).partition("=")[2]

    assert stranger.get("/api/form/me").status_code == 401
    assert has_expired(Client().get(f"/download/a?ticket={admin.client.session.session_key}"))


def test_a_refusal_comes_instead_of_the_link_and_a_call_without_a_file_gets_none(admin, student, form):
    assert refusal(ask(student, form))[:2] == (403, 3)
    assert refusal(ask(admin, form, columns=["nothing"]))[:2] == (400, 2)
    assert ok(admin.post("admin/data/stats?link=true", formUuid=form))["total"] == 2
