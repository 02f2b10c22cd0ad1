from datetime import timedelta
from threading import Semaphore

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F
from django.test import Client
from django.utils import timezone
from django_cas_ng.models import SessionTicket

from identity.actions.people import reset_passwords, save_people
from identity.auth import hashing
from identity.auth.login_lockout import MAX_TRIES, WINDOW
from identity.models import PasswordTries, Person
from identity.tasks import sweep_logins
from tests.callers import at_once, refusal
from tests.identity.browsing import NEW, PASSWORD, SCRIPT, log_in, pupil, text, who


def change(client, old, new, again=None, url="/password"):
    return client.post(url, {"old_password": old, "new_password": new, "repeated": again or new})


def guess(times, name="wang"):
    return [log_in(name, "a wrong one").status_code for _try in range(times)]


@pytest.mark.parametrize("typed", ["wang", "Wang ", "ｗａｎｇ"])
def test_a_name_is_taken_as_phones_type_it(account, typed):
    reply = log_in(typed, PASSWORD, "/login?next=/f/trip%3Fa%3D%25E4%25B8%25AD")

    assert (reply.url, who(reply.client)) == ("/f/trip?a=%E4%B8%AD", account.id)


@pytest.mark.parametrize(
    ("name", "password"), [("wang", PASSWORD.upper()), ("nobody", PASSWORD), ("𠮷", "𠮷")]
)
def test_a_wrong_name_and_a_wrong_password_get_the_same_words(account, name, password):
    page = log_in(name, password)

    assert "登录名或密码不正确" in text(page)
    assert who(page.client) is None


@pytest.mark.parametrize(
    ("name", "password"), [("", ""), ("wang\x00", "x"), ("x" * 999, "x"), ("wang", "x" * 9999)]
)
def test_malformed_credentials_show_the_form_again(account, name, password):
    assert log_in(name, password).context["form"].errors


def test_someone_who_was_never_given_a_password_has_none(student):
    assert who(log_in(student.person.username, " ").client) is None


def test_a_disabled_person_is_told_so_only_after_the_right_password(account):
    Person.objects.update(is_active=False)

    assert "已停用" not in text(log_in("wang", "a wrong one"))
    assert "已停用" in text(log_in("wang", PASSWORD))


def test_logging_in_and_out_need_the_csrf_token(account):
    strict = Client(enforce_csrf_checks=True)
    assert log_in("wang", PASSWORD, client=strict).status_code == 403

    strict.force_login(account)
    assert (strict.post("/logout").status_code, strict.get("/logout").status_code) == (403, 200)
    assert who(strict) == account.id


@pytest.mark.parametrize("url", ["/logout", "/admin/logout/"])
def test_logging_out_ends_the_session_on_the_server(student, url):
    student.client.post(url)

    assert not Session.objects.exists()


@pytest.mark.parametrize("name", ["wang", "nobody"])
def test_tries_run_out_for_one_name_and_for_nobody_else(account, name):
    assert guess(MAX_TRIES + 1, name) == [200] * MAX_TRIES + [429]
    assert log_in(name.upper(), PASSWORD).status_code == 429
    assert guess(1, "a-classmate") == [200]


def test_tries_come_back_with_time_or_a_login(account):
    guess(MAX_TRIES)
    PasswordTries.objects.update(since=F("since") - WINDOW)

    assert guess(MAX_TRIES - 1) == [200] * (MAX_TRIES - 1)
    assert log_in("wang", PASSWORD).status_code == 302
    assert guess(MAX_TRIES) == [200] * MAX_TRIES


def test_a_stranger_cannot_lock_someone_out_of_their_own_browser(account):
    own = log_in("wang", PASSWORD).client
    own.post("/logout")
    guess(MAX_TRIES + 1)

    assert log_in("wang", PASSWORD, client=own).status_code == 302
    assert guess(1) == [429]


@pytest.mark.django_db(transaction=True)
def test_guesses_at_once_win_no_extra_try(account, monkeypatch):
    monkeypatch.setattr(hashing, "_places", Semaphore(MAX_TRIES + 8))  # as if in several processes
    statuses = at_once(*[lambda: guess(1)[0]] * (MAX_TRIES + 8))

    assert sorted(statuses) == [200] * MAX_TRIES + [429] * 8


def test_a_new_password_from_the_admin_ends_logins_and_the_lock(account, admin):
    earlier = log_in("wang", PASSWORD).client
    guess(MAX_TRIES)

    [reset] = reset_passwords(admin.viewer, [account.id])

    assert who(earlier) is None
    assert log_in("wang", reset.first_password).url == "/password"


def test_a_first_password_opens_nothing_until_it_is_changed(admin):
    [new] = save_people(admin.viewer, [pupil("1")])
    reply = log_in(new.login_name, new.first_password, "/login?next=/f/trip")
    client = reply.client

    assert reply.url == "/password?next=/f/trip"
    assert refusal(client.get("/api/form/me", headers=SCRIPT)) == (401, 4, "password_change_required")
    assert client.get("/admin/").url == "/password?next=/admin/"
    assert change(client, new.first_password, NEW, url=reply.url).url == "/f/trip"
    assert who(client) == who(log_in(new.login_name, NEW).client) == new.user_id
    assert log_in(new.login_name, new.first_password).status_code == 200


@pytest.mark.parametrize(
    ("old", "new", "again", "field"),
    [
        ("a wrong one", NEW, NEW, "old_password"),
        (PASSWORD, PASSWORD, PASSWORD, "new_password"),
        (PASSWORD, "20260001", "20260001", "new_password"),
        (PASSWORD, "password123", "password123", "new_password"),
        (PASSWORD, NEW, NEW + "x", "repeated"),
    ],
)
def test_a_bad_change_names_its_field(account, old, new, again, field):
    page = change(log_in("wang", PASSWORD).client, old, new, again)

    assert list(page.context["form"].errors) == [field]


def test_a_change_ends_the_persons_other_logins(account):
    here, there = (log_in("wang", PASSWORD).client for _device in range(2))

    change(here, PASSWORD, NEW)

    assert (who(here), who(there)) == (account.id, None)


def test_the_change_page_is_no_way_round_the_throttle(account):
    client = log_in("wang", PASSWORD).client

    assert [change(client, "a wrong one", NEW).status_code for _try in range(MAX_TRIES + 1)][-2:] == [
        200,
        429,
    ]


def test_the_sweep_removes_only_what_has_expired(student, teacher):
    kept, expired = (caller.client.session.session_key for caller in (student, teacher))
    Session.objects.filter(session_key=expired).update(expire_date=timezone.now() - timedelta(seconds=1))
    SessionTicket.objects.bulk_create(SessionTicket(session_key=key, ticket=key) for key in (kept, expired))
    PasswordTries.objects.bulk_create([PasswordTries("new"), PasswordTries("old", timezone.now() - WINDOW)])

    sweep_logins.call_local()

    assert Session.objects.get().session_key == SessionTicket.objects.get().ticket == kept
    assert PasswordTries.objects.get().key == "new"
