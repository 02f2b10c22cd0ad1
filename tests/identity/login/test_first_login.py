"""From a first password to one's own, with second tabs, second phones and lost replies."""

from copy import deepcopy

import pytest
from django.test import Client

from identity.actions.people import reset_passwords
from identity.login.password_change import JUST_TYPED_SECONDS, TYPED_AT_KEY
from identity.models import Person
from tests.identity.browsing import NEW, PASSWORD, choose, errors, log_in, text, who

URL = "/password?next=/f/trip"
LOG_IN_AGAIN = "/login?next=/f/trip&ended=1"


@pytest.fixture
def phone(newcomer):
    return lambda: log_in(newcomer.login_name, newcomer.first_password).client


def test_the_first_password_is_not_asked_again_and_cannot_be_kept(newcomer, phone):
    client = phone()

    assert "old_password" not in text(client.get(URL))
    assert errors(choose(client, newcomer.first_password)) == ["new_password"]
    assert errors(choose(client, NEW, old_password="a wrong one")) == ["old_password"]
    assert choose(client, NEW, URL).url == "/f/trip"
    assert who(client) == newcomer.user_id
    assert "old_password" in text(client.get("/password"))


@pytest.mark.parametrize("opened", ["long ago", "under 1.0.0"])
def test_an_older_login_must_give_it_again(newcomer, phone, opened):
    client = phone()
    session = client.session
    session[TYPED_AT_KEY] -= JUST_TYPED_SECONDS
    if opened == "under 1.0.0":
        del session[TYPED_AT_KEY]
    session.save()

    assert errors(choose(client, NEW)) == ["old_password"]
    assert choose(client, NEW, old_password=newcomer.first_password).url == "/"
    assert client.session.session_key != session.session_key


def test_a_reset_ends_a_first_login_even_while_it_hashes(newcomer, phone, admin, while_hashing):
    client = phone()
    resets = while_hashing(lambda: reset_passwords(admin.viewer, [newcomer.user_id])[0])

    assert choose(client, NEW, URL, follow=True).redirect_chain[-1][0] == LOG_IN_AGAIN
    assert log_in(newcomer.login_name, resets[0].first_password).url == "/password"


def test_of_two_parents_the_second_is_told_to_use_the_new_password(newcomer, phone):
    mother, father = phone(), phone()
    assert mother.get(URL).status_code == father.get(URL).status_code == 200

    choose(mother, NEW)

    assert "请用新密码登录" in text(choose(father, PASSWORD, URL, follow=True))
    assert who(mother) == who(log_in(newcomer.login_name, NEW).client) == newcomer.user_id


def test_after_a_lost_reply_the_same_post_or_a_reload_leads_on(phone):
    client = phone()
    cookies = deepcopy(client.cookies)
    choose(client, NEW, URL)
    client.cookies = cookies

    assert choose(client, NEW, URL).url == client.get(URL).url == "/f/trip"
    assert "刚才输入的密码没有保存" in text(choose(client, PASSWORD, URL))


def test_a_double_tap_leads_on(newcomer, phone, while_hashing):
    client = phone()
    while_hashing(lambda: choose(client, NEW, URL))

    repeat = choose(client, NEW, URL)

    assert (repeat.status_code, repeat.url) == (307, URL)
    assert choose(client, NEW, URL).url == "/f/trip"


def test_a_stale_token_leads_on_or_shows_the_form_again(newcomer):
    client = Client(enforce_csrf_checks=True)
    stale = {"csrfmiddlewaretoken": client.get("/login").cookies["csrftoken"].value}
    login = {"username": newcomer.login_name, "password": newcomer.first_password} | stale
    client.post("/login", login)

    assert client.post("/login?next=/f/trip", login).url == "/f/trip"
    for page in (client.post("/login", login | {"username": "other"}), choose(client, NEW, **stale)):
        assert (page.status_code, "请再填写一次" in text(page)) == (403, True)
    assert Person.objects.get(id=newcomer.user_id).must_change_password


def test_a_tab_of_someone_else_chooses_no_password(newcomer, phone):
    assert choose(phone(), NEW, username="someone-else").status_code == 403
    assert Person.objects.get(id=newcomer.user_id).must_change_password
