from identity.models.roles import Role
from tests.callers import ok, refusal


def names(caller):
    return {app["appCode"]: app["name"] for app in ok(caller.get("admin/apps"))["items"]}


def test_a_school_admin_manages_quick_apps_without_any_module(person, author):
    keeper = person(Role.SCHOOL_ADMIN)
    ok(keeper.post("admin/apps", appCode="hall", name="大厅", description="说明"))
    assert ok(author.get("admin/forms/choices"))["apps"] == [{"appCode": "hall", "name": "大厅"}]

    changed = ok(keeper.post("admin/apps", appCode="hall", name="办事大厅", enabled=False))

    assert (changed["description"], names(keeper)) == ("说明", {"hall": "办事大厅"})
    assert ok(author.get("admin/forms/choices"))["apps"] == []
    assert refusal(author.post("admin/apps", appCode="x", name="x")) == (403, 3, "admin_only")


def test_a_schools_entry_shadows_the_platforms_for_that_school_alone(admin, other_admin, super_admin):
    ok(super_admin.post("admin/apps?schId=0", appCode="hall", name="平台"))
    ok(admin.post("admin/apps", appCode="hall", name="本校"))

    assert (names(admin), names(other_admin)) == ({"hall": "本校"}, {"hall": "平台"})


def test_a_quick_app_gives_no_access_to_the_app_of_the_same_spelling(admin, app):
    ok(admin.post("admin/apps", appCode=app.key, name="同名"))
    form = admin.publish(appCode=app.key)

    assert refusal(app.get("schema", schId=admin.school_id, uuid=form))[:2] == (404, 2)
