import pytest

from identity.directory import DirectoryDown
from identity.directory.builtin import BuiltIn
from identity.models import AuditEntry, RegisteredApp
from identity.models.roles import Module, Role
from tests.callers import App, faults, ok, refusal

GRANTS = "admin/form-access/grants"


def key(form, school, app):
    return {"formUuid": form, "consumerSchoolId": school.id, "consumerAppKey": app.key}


@pytest.fixture
def directory_goes_down(monkeypatch):
    def down(self, app_key):
        raise DirectoryDown

    return lambda: monkeypatch.setattr(BuiltIn, "knows_app", down)


def test_a_grant_allows_only_what_it_names(admin, school, app):
    form = admin.publish()

    grant = ok(admin.post(GRANTS, **key(form, school, app), subscribeAllowed=True))

    flags = {"readAllowed": False, "subscribeAllowed": True, "enabled": True, "grantVersion": 1}
    assert grant == key(form, school, app) | flags
    assert ok(admin.get(GRANTS, formUuid=form)) == [grant]


def test_the_version_rises_on_every_grant_and_revocation_of_one_row(admin, app):
    form = admin.publish()

    steps = [
        ok(act(form, app)) for act in (admin.grant, admin.grant, admin.revoke, admin.revoke, admin.grant)
    ]

    assert [step["grantVersion"] for step in steps] == [1, 2, 3, 4, 5]
    assert [step["enabled"] for step in steps] == [True, True, False, False, True]
    assert ok(admin.get(GRANTS, formUuid=form)) == steps[-1:]


def test_an_unregistered_app_and_an_empty_grant_are_refused_together(admin):
    form = admin.publish()

    assert faults(admin.grant(form, App("unregistered"), read=False)).keys() == {
        "consumerAppKey",
        "readAllowed",
    }
    assert ok(admin.get(GRANTS, formUuid=form)) == []


@pytest.mark.parametrize("spelling", ["SVC-HALL", "svc-hall "])
def test_an_app_key_is_compared_exactly(admin, app, spelling):
    form = admin.publish()
    ok(admin.grant(form, app))

    assert "consumerAppKey" in faults(admin.grant(form, App(spelling)))
    assert refusal(admin.revoke(form, App(spelling))) == (404, 2, "grant_not_found")


@pytest.mark.parametrize(
    ("name", "value"),
    [("consumerSchoolId", 0), ("readAllowed", "true"), ("consumerAppKey", ""), ("enabled", True)],
)
def test_bad_input_is_named(super_admin, school, app, name, value):
    body = key(super_admin.publish(), school, app) | {"readAllowed": True, name: value}

    assert faults(super_admin.post(GRANTS, **body)).keys() == {name}


def test_granting_needs_the_directory_and_revoking_does_not(admin, app, other_app, directory_goes_down):
    form = admin.publish()
    ok(admin.grant(form, app))
    directory_goes_down()

    assert refusal(admin.grant(form, other_app)) == (503, 1, "directory_down")
    assert ok(admin.revoke(form, app))["enabled"] is False


def test_a_grant_can_be_revoked_when_its_app_and_form_are_gone(admin, app):
    form = admin.publish()
    ok(admin.grant(form, app))
    RegisteredApp.objects.all().delete()
    ok(admin.call("DELETE", f"admin/forms/{form}"))

    assert ok(admin.revoke(form, app))["enabled"] is False


def test_module_rights_do_not_make_an_admin(admin, person, app):
    form = admin.publish()
    leader = person(Role.LEADER, modules=Module, sees_all=True)

    for reply in (leader.grant(form, app), leader.revoke(form, app), leader.get(GRANTS, formUuid=form)):
        assert refusal(reply) == (403, 3, "admin_only")


def test_a_school_admin_needs_no_module_right(admin, person, app):
    assert ok(person(Role.SCHOOL_ADMIN).grant(admin.publish(), app))["enabled"]


def test_a_school_admin_touches_no_other_schools_form_or_grant(
    super_admin, admin, other_admin, other_school, app
):
    shared, theirs = super_admin.publish(school=0), other_admin.publish()
    their_grant = ok(other_admin.grant(shared, app))
    ok(other_admin.grant(theirs, app))

    assert refusal(admin.post(GRANTS, **key(shared, other_school, app), readAllowed=True))[:2] == (403, 3)
    assert refusal(admin.post(f"{GRANTS}/revoke", **key(shared, other_school, app)))[:2] == (403, 3)
    assert refusal(admin.get(GRANTS, formUuid=shared, schId=other_school.id))[:2] == (403, 3)
    for reply in (admin.grant(theirs, app), admin.revoke(theirs, app), admin.get(GRANTS, formUuid=theirs)):
        assert refusal(reply)[:2] == (404, 2)
    assert ok(admin.get(GRANTS, formUuid=shared)) == []
    assert ok(super_admin.get(GRANTS, formUuid=shared)) == [their_grant]


def test_the_super_admin_grants_for_any_school_that_can_fill_the_form(super_admin, other_school, app):
    shared, local = super_admin.publish(school=0), super_admin.publish()

    assert ok(super_admin.post(GRANTS, **key(shared, other_school, app), readAllowed=True))["enabled"]
    assert refusal(super_admin.post(GRANTS, **key(local, other_school, app), readAllowed=True))[:2] == (
        404,
        2,
    )


def test_changes_are_audited_in_the_consumer_school(super_admin, other_school, app):
    form = super_admin.publish(school=0)
    ok(super_admin.post(GRANTS, **key(form, other_school, app), readAllowed=True))
    ok(super_admin.post(f"{GRANTS}/revoke", **key(form, other_school, app)))

    entries = AuditEntry.objects.filter(school_id=other_school.id, operator=super_admin.id, target=form)

    assert {(entry.action, entry.detail["app"], entry.detail["version"]) for entry in entries} == {
        ("access.granted", app.key, 1),
        ("access.revoked", app.key, 2),
    }
