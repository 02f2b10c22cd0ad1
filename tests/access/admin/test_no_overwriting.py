from functools import partial

import pytest
from django.db import connection

from access.models import Grant, Ownership
from identity.directory.builtin import BuiltIn
from tests.access.calls import bind, reads
from tests.access.console import act, save
from tests.callers import at_once, ok
from tests.identity.browsing import open_action, open_page, submit, text

GRANTS, OWNERS = "/admin/access/grant/", "/admin/access/ownership/"


@pytest.fixture
def form(admin):
    return admin.publish()


def terms():
    return Grant.objects.values_list("enabled", "read_allowed", "subscribe_allowed", "version").get()


def test_adding_a_grant_that_exists_says_so(admin, form, app):
    ok(admin.grant(form, app, read=False, subscribe=True))
    add = partial(submit, admin, f"{GRANTS}add/", form_uuid=form, app_key=app.key)

    assert "已有这张表单的授权。" in text(add())
    assert terms() == (True, False, True, 1)
    ok(admin.revoke(form, app))
    assert "已被撤销" in text(add())
    assert terms() == (False, False, True, 2)


def test_adding_an_owner_names_the_one_there_is(admin, form, app, other_app):
    ok(bind(admin, form, app))
    add = partial(submit, admin, f"{OWNERS}add/", form_uuid=form, app_key=other_app.key)

    assert f"已有归属应用“{app.key}”" in text(add())
    assert Ownership.objects.get().app_key == app.key
    act(admin, "access/ownership/", "remove", Ownership.objects.get())
    assert add().url == OWNERS


def test_saving_an_unchanged_grant_renews_nothing_but_the_api_does(admin, form, app):
    ok(admin.grant(form, app, subscribe=True))

    assert submit(admin, f"{GRANTS}{Grant.objects.get().pk}/change/").url == GRANTS
    assert terms() == (True, True, True, 1)
    assert ok(admin.grant(form, app, subscribe=True))["grantVersion"] == 2


def test_an_open_page_does_not_undo_a_revocation(admin, school, form, app):
    ok(admin.grant(form, app))
    key = Grant.objects.get().pk
    senders = [open_page(admin, f"{GRANTS}{key}/change/"), open_action(admin, GRANTS, "grant_again", [key])]
    ok(admin.revoke(form, app))

    assert all(send().context["form"].meanwhile for send in senders)
    assert not reads(app, form, school)
    submit(admin, f"{GRANTS}{key}/change/")
    assert reads(app, form, school)


def test_an_open_page_does_not_undo_a_change_of_owner(admin, form, app, other_app):
    ok(bind(admin, form, app))
    key = Ownership.objects.get().pk
    senders = [open_page(admin, f"{OWNERS}{key}/change/"), open_action(admin, OWNERS, "remove", [key])]
    ok(bind(admin, form, other_app))

    assert all(other_app.key in send().context["form"].meanwhile[0] for send in senders)
    assert Ownership.objects.get().app_key == other_app.key


def test_taking_reading_from_an_owner_says_that_it_still_reads(admin, form, app, other_app):
    ok(bind(admin, form, app))
    theirs, others = (
        Grant.objects.get(app_key=ok(admin.grant(form, each))["consumerAppKey"]) for each in (app, other_app)
    )
    asking = admin.client.post(GRANTS, {"action": "revoke", "index": 0, "_selected_action": theirs.pk})

    assert "仍可读取" in text(asking)
    assert "仍可读取" not in act(admin, "access/grant/", "revoke", others)
    assert "仍可读取" in save(admin, f"access/grant/{theirs.pk}/change/", subscribe_allowed="on")
    assert "仍可读取" in act(admin, "access/grant/", "revoke", theirs)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("url", [GRANTS, OWNERS])
def test_a_double_click_on_add_is_no_conflict(admin, form, app, url):
    send = partial(open_page(admin, f"{url}add/"), form_uuid=form, app_key=app.key)

    assert [reply.get("Location") for reply in at_once(send, send)] == [url, url]
    assert not Grant.objects.filter(version__gt=1)


@pytest.mark.django_db(transaction=True)
def test_the_directory_is_not_asked_under_the_lock(admin, form, app, monkeypatch):
    asked = []
    monkeypatch.setattr(BuiltIn, "knows_app", lambda self, key: not asked.append(connection.in_atomic_block))

    submit(admin, f"{GRANTS}add/", form_uuid=form, app_key=app.key)

    assert asked == [False]
