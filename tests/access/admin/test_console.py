import pytest

from access.models import Grant, Ownership
from forms_app.models import Form
from identity.models import RegisteredApp
from tests.access.calls import bind, reads
from tests.access.console import act, page, rows, save
from tests.callers import ok

GRANTS, OWNERS, READERS = "access/grant/", "access/ownership/", "access/publishedform/"


def test_granting_revoking_and_granting_again_count_as_in_the_api(admin, school, app):
    form = admin.publish()

    def state():
        return Grant.objects.get().version, reads(app, form, school)

    save(admin, f"{GRANTS}add/", form_uuid=form, app_key=app.key, read_allowed="on")
    assert state() == (1, True)
    act(admin, GRANTS, "revoke", Grant.objects.get())
    assert state() == (2, False)
    act(admin, GRANTS, "grant_again", Grant.objects.get())
    assert state() == (3, True)
    save(admin, f"{GRANTS}{Grant.objects.get().pk}/change/", subscribe_allowed="on")
    assert state() == (4, False)


def test_the_actions_refusals_appear_on_the_page(admin):
    shown = save(admin, f"{GRANTS}add/", form_uuid=admin.publish(), app_key="unregistered")

    assert "应用“unregistered”未登记" in shown
    assert "至少允许" in shown
    assert not Grant.objects.exists()


def test_a_grant_that_cannot_be_given_again_fails_alone(admin, app, other_app):
    form = admin.publish()
    for each in (app, other_app):
        ok(admin.grant(form, each))
        ok(admin.revoke(form, each))
    RegisteredApp.objects.filter(key=app.key).delete()

    assert "未登记" in act(admin, GRANTS, "grant_again", *Grant.objects.all())
    assert dict(Grant.objects.values_list("app_key", "enabled")) == {app.key: False, other_app.key: True}


def test_a_school_admin_stays_in_that_school(super_admin, admin, other_admin, other_school, app):
    shared, theirs = super_admin.publish(school=0), other_admin.publish(name="别校的表单")
    ok(other_admin.grant(shared, app))
    ok(bind(other_admin, theirs, app))
    grant, ownership = Grant.objects.get(), Ownership.objects.get()

    act(admin, GRANTS, "revoke", grant)
    act(admin, OWNERS, "remove", ownership)
    save(admin, f"{GRANTS}add/", form_uuid=theirs, app_key=app.key, read_allowed="on")

    assert rows(admin, GRANTS) == rows(admin, OWNERS) == []
    assert "别校的表单" not in page(admin, f"{GRANTS}add/") + page(admin, READERS)
    assert admin.client.get(f"/admin/{GRANTS}{grant.pk}/change/").status_code == 404
    assert (Grant.objects.get().enabled, Ownership.objects.get().app_key) == (True, app.key)

    save(
        admin,
        f"{GRANTS}add/",
        form_uuid=shared,
        app_key=app.key,
        read_allowed="on",
        school_id=other_school.id,
    )
    assert dict(Grant.objects.values_list("school_id", "version")) == {admin.school_id: 1, other_school.id: 1}


def test_on_the_platform_the_super_admin_grants_for_any_school(super_admin, other_school, app):
    form = super_admin.publish(school=0)
    ok(super_admin.post("me/school", schId=0))
    fields = {"form_uuid": form, "app_key": app.key, "read_allowed": "on", "school_id": other_school.id}

    save(super_admin, f"{GRANTS}add/", in_school=0, **fields)

    assert [row.school_id for row in rows(super_admin, GRANTS)] == [other_school.id]


def test_an_owner_is_set_and_removed(admin, school, app):
    form = admin.publish()

    save(admin, f"{OWNERS}add/", form_uuid=form, app_key=app.key)
    assert reads(app, form, school)
    act(admin, OWNERS, "remove", Ownership.objects.get())

    assert not reads(app, form, school)
    assert ok(admin.get("admin/form-access/owner", formUuid=form)) is None


def test_a_platform_forms_owner_is_the_super_admins_to_change(admin, super_admin, app, other_app):
    ok(bind(super_admin, super_admin.publish(school=0), app))
    ownership = Ownership.objects.get()

    assert "超级管理员" in save(admin, f"{OWNERS}{ownership.pk}/change/", app_key=other_app.key)
    assert "超级管理员" in act(admin, OWNERS, "remove", ownership)
    assert Ownership.objects.get().app_key == app.key


@pytest.mark.parametrize(("path", "model"), [(GRANTS, Grant), (OWNERS, Ownership)])
def test_nothing_can_be_deleted(super_admin, app, path, model):
    form = super_admin.publish()
    ok(super_admin.grant(form, app))
    ok(bind(super_admin, form, app))
    row = model.objects.get()

    assert super_admin.client.post(f"/admin/{path}{row.pk}/delete/", {"post": "yes"}).status_code == 403
    save(super_admin, path, action="delete_selected", _selected_action=[row.pk], post="yes")
    assert model.objects.exists()


@pytest.mark.parametrize("path", [GRANTS, f"{GRANTS}add/", OWNERS, f"{OWNERS}add/", READERS])
def test_a_module_right_opens_none_of_it(teacher, path):
    assert teacher.client.get(f"/admin/{path}").status_code == 403


def test_it_shows_the_published_forms_that_no_app_can_read(super_admin, admin, other_admin, app):
    forms = {
        name: admin.publish(name=name) for name in ("granted", "owned", "revoked", "told", "off", "bare")
    }
    ok(admin.grant(forms["granted"], app))
    ok(bind(admin, forms["owned"], app))
    ok(admin.grant(forms["revoked"], app))
    ok(admin.revoke(forms["revoked"], app))
    ok(admin.grant(forms["told"], app, read=False, subscribe=True))
    ok(admin.post(f"admin/forms/{forms['off']}/disable"))
    ok(other_admin.grant(super_admin.publish(school=0, name="elsewhere"), app))

    assert {form.name for form in rows(admin, READERS, readers="none")} == {
        "revoked",
        "told",
        "bare",
        "elsewhere",
    }
    assert {form.name for form in rows(admin, READERS, readers="some")} == {"granted", "owned"}
    assert f"/admin/{GRANTS}add/?form={forms['bare']}" in page(admin, READERS)
    assert f'value="{forms["bare"]}" selected' in page(admin, f"{GRANTS}add/", form=forms["bare"])


def test_no_page_shows_or_takes_a_database_id(admin, app):
    Form.objects.create(id=7_654_320, school_id=admin.school_id, code="first", name="占位")
    form = admin.publish(name="<b>表单</b>")
    ok(admin.grant(form, app))
    ok(bind(admin, form, app))
    form_id = Form.objects.get(uuid=form).id
    paths = [READERS]
    for path, model in ((GRANTS, Grant), (OWNERS, Ownership)):
        paths += [path, f"{path}add/", f"{path}{model.objects.get().pk}/change/"]

    for shown in (page(admin, path, **query) for path in paths for query in ({}, {"_popup": 1})):
        assert "&lt;b&gt;表单" in shown
        assert "<b>表单" not in shown
        assert str(form_id) not in shown.replace(",", "")
    for address in (
        f"{READERS}{form_id}/change/",
        f"{READERS}?id={form_id}",
        f"{GRANTS}?form__id__exact={form_id}",
    ):
        assert admin.client.get(f"/admin/{address}").status_code in (400, 404)
