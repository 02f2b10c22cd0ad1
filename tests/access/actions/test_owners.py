from identity.models import AuditEntry
from tests.access.calls import bind, reads
from tests.callers import App, faults, ok, refusal

OWNER = "admin/form-access/owner"


def test_a_form_has_no_owner_until_it_is_given_one(admin, school, app):
    form = admin.publish()
    assert ok(admin.get(OWNER, formUuid=form)) is None

    owner = ok(bind(admin, form, app))

    assert owner == {"formUuid": form, "formSchoolId": school.id, "ownerAppKey": app.key}
    assert ok(admin.get(OWNER, formUuid=form)) == owner


def test_a_new_owner_takes_the_place_of_the_old(admin, school, app, other_app):
    form = admin.publish()
    ok(bind(admin, form, app))
    ok(bind(admin, form, other_app))

    assert (reads(app, form, school), reads(other_app, form, school)) == (False, True)
    audited = AuditEntry.objects.filter(action="access.owner_set", target=form)
    assert {"app": other_app.key, "previous": app.key} in [entry.detail for entry in audited]


def test_only_the_super_admin_gives_away_a_platform_form(admin, super_admin, app):
    form = super_admin.publish(school=0)

    assert refusal(bind(admin, form, app)) == (403, 3, "super_admin_only")
    assert ok(bind(super_admin, form, app))["formSchoolId"] == 0
    assert ok(admin.get(OWNER, formUuid=form))["ownerAppKey"] == app.key


def test_an_owner_must_be_registered(admin):
    assert faults(bind(admin, admin.publish(), App("unregistered"))).keys() == {"ownerAppKey"}


def test_only_the_forms_own_admins_see_or_set_its_owner(admin, other_admin, teacher, app):
    form = admin.publish()

    for outsider, status in ((other_admin, 404), (teacher, 403)):
        assert refusal(bind(outsider, form, app))[0] == status
        assert refusal(outsider.get(OWNER, formUuid=form))[0] == status
