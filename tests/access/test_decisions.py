from contextlib import suppress
from itertools import product
from uuid import UUID

import pytest

from access.decisions import (
    Subscription,
    list_enabled_subscriptions,
    readable_forms,
    require_read,
    require_subscribe,
    resolve_signed_caller,
)
from formcenter.errors import NotFound, Unauthorized
from identity.selectors.registered_apps import SignedCaller
from tests.access.calls import bind, reads
from tests.callers import ok


def passes(check, app, school, form):
    with suppress(NotFound):
        return bool(check(SignedCaller(app.key), school.id, UUID(form)))
    return False


@pytest.mark.parametrize(
    ("on_platform", "owns", "flags", "revoked"),
    [
        case
        for case in product(
            [False, True], [False, True], ["", "read", "subscribe", "read subscribe"], [False, True]
        )
        if case[2] or not case[3]
    ],
)
def test_who_may_read_and_subscribe(
    super_admin, school, other_school, app, other_app, on_platform, owns, flags, revoked
):
    form = super_admin.publish(school=0 if on_platform else None)
    if owns:
        ok(bind(super_admin, form, app))
    if flags:
        ok(super_admin.grant(form, app, read="read" in flags, subscribe="subscribe" in flags))
    if revoked:
        ok(super_admin.revoke(form, app))

    may_read = owns or ("read" in flags and not revoked)
    may_subscribe = "subscribe" in flags and not revoked
    assert passes(require_read, app, school, form) == may_read
    assert readable_forms(SignedCaller(app.key), school.id).exists() == may_read
    assert passes(require_subscribe, app, school, form) == may_subscribe
    assert (
        list_enabled_subscriptions(UUID(form), school.id)
        == [Subscription(app.key, 1, may_read)] * may_subscribe
    )
    assert passes(require_read, app, other_school, form) == (owns and on_platform)
    assert not passes(require_subscribe, app, other_school, form)
    assert not passes(require_read, other_app, school, form)
    assert not passes(require_subscribe, other_app, school, form)


def test_a_deleted_form_is_closed_to_its_owner_and_subscribers(admin, school, app):
    form = admin.publish()
    ok(bind(admin, form, app))
    ok(admin.grant(form, app, subscribe=True))
    ok(admin.call("DELETE", f"admin/forms/{form}"))

    assert not passes(require_read, app, school, form)
    assert not passes(require_subscribe, app, school, form)


def test_a_revocation_holds_from_the_next_request(admin, school, app):
    form = admin.publish()
    seen = [reads(app, form, school)]
    for act in (admin.grant, admin.revoke, admin.grant):
        ok(act(form, app))
        seen.append(reads(app, form, school))

    assert seen == [False, True, False, True]


def test_an_app_code_spelt_like_a_key_gives_nothing(admin, school, app):
    ok(admin.post("admin/apps", appCode=app.key, name="办事大厅"))

    assert not reads(app, admin.publish(appCode=app.key), school)


def test_a_copy_of_a_form_has_none_of_its_access(admin, school, app):
    form = admin.publish()
    ok(bind(admin, form, app))
    ok(admin.grant(form, app))

    copy = ok(admin.post(f"admin/forms/{form}/copy", code="copy", name="副本"))["formUuid"]

    assert not reads(app, copy, school)


def test_a_caller_is_one_that_the_directory_knows(app):
    assert resolve_signed_caller(app.key) == SignedCaller(app.key)
    with pytest.raises(Unauthorized):
        resolve_signed_caller("unregistered")
