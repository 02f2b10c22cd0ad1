import pytest

from forms_app.fields.limits import MAX_OPTIONS
from tests.callers import faults, ok, refusal
from tests.factories import field, groups, options
from tests.forms_app.drafting import FIRST, condition, create, draft, first_field

GRADE = field("grade", "select", options="dict:grades")


def put(caller, *values, path="admin/dicts/grades", **more):
    return caller.call("PUT", path, {"items": options(*values)} | more)


def offered(caller, form, version):
    served = first_field(ok(caller.get(f"admin/forms/{form}/versions/{version}")))
    return [option["value"] for option in served["options"]]


def usage(caller, **query):
    found = ok(caller.get("admin/dicts/grades/usage", **query))["items"]
    return {each["code"]: each["needsPublishing"] for each in found}


@pytest.fixture
def platform_grades(super_admin):
    return ok(super_admin.post("admin/dicts?schId=0", code="grades", name="平台年级", items=options("p1")))


def test_a_change_reaches_a_form_only_when_it_is_published_again(admin, grades):
    form = admin.publish(GRADE, code="published")
    draft(admin, GRADE, code="unpublished")
    assert usage(admin) == {"published": False, "unpublished": False}

    ok(put(admin, "g3"))

    assert usage(admin) == {"published": True, "unpublished": False}
    assert ok(admin.get(f"admin/forms/{form}"))["draftChanged"]
    assert ok(admin.post(f"admin/forms/{form}/publish"))["groups"] == groups(GRADE)
    assert (offered(admin, form, 1), offered(admin, form, 2)) == (["g1", "g2"], ["g3"])
    assert not usage(admin)["published"]


def test_a_change_that_breaks_a_condition_keeps_the_form_from_being_published(admin, grades):
    form = admin.publish(GRADE, field("more", showIf=condition("grade", "eq", "g1")))
    ok(put(admin, "g2"))
    path = "groups[0].fields[1].showIf.all[0].value"

    assert list(faults(admin.post(f"admin/forms/{form}/publish"))) == [path]
    assert [each["field"] for each in ok(admin.get(f"admin/forms/{form}/diff"))["problems"]] == [path]


def test_a_schools_dictionary_shadows_the_platforms(admin, other_admin, super_admin, grades, platform_grades):
    assert [each["name"] for each in ok(admin.get("admin/dicts"))["items"]] == ["年级"]
    assert offered(admin, admin.publish(GRADE), 1) == ["g1", "g2"]
    assert offered(other_admin, other_admin.publish(GRADE), 1) == ["p1"]
    assert offered(admin, super_admin.publish(GRADE, school=0), 1) == ["p1"]


def test_a_school_cannot_change_the_platforms_or_see_anothers(admin, other_admin, platform_grades):
    ok(other_admin.post("admin/dicts", code="theirs", name="别校", items=options("x")))

    assert refusal(put(admin, "x")) == (403, 3, "platform_read_only")
    assert refusal(admin.call("DELETE", "admin/dicts/grades")) == (403, 3, "platform_read_only")
    assert refusal(admin.get("admin/dicts/theirs")) == (404, 2, "dictionary_not_found")
    assert list(faults(create(admin, field("a", "select", options="dict:theirs")))) == [f"{FIRST}.options"]


def test_usage_names_other_schools_forms_only_to_the_platform(
    admin, other_admin, super_admin, platform_grades
):
    admin.publish(GRADE, code="ours")
    other_admin.publish(GRADE, code="theirs")

    assert list(usage(admin)) == ["ours"]
    assert list(usage(super_admin, schId=0)) == ["ours", "theirs"]


def test_a_dictionary_is_deleted_only_once_no_live_draft_uses_it(admin, grades):
    edited, deleted = admin.publish(GRADE), draft(admin, field("rows", "table", columns=[GRADE]))
    ok(admin.change(edited, groups=groups(field("other"))))
    assert refusal(admin.call("DELETE", "admin/dicts/grades")) == (409, 5, "dictionary_in_use")
    ok(admin.call("DELETE", f"admin/forms/{deleted}"))

    ok(admin.call("DELETE", "admin/dicts/grades"))

    assert offered(admin, edited, 1) == ["g1", "g2"]
    ok(admin.post(f"admin/forms/{deleted}/restore"))
    assert list(faults(admin.post(f"admin/forms/{deleted}/publish"))) == [f"{FIRST}.columns[0].options"]


def test_a_platform_dictionary_is_held_by_any_school_that_does_not_shadow_it(
    admin, other_admin, super_admin, grades, platform_grades
):
    draft(admin, GRADE)
    holder = draft(other_admin, GRADE)

    assert refusal(super_admin.call("DELETE", "admin/dicts/grades?schId=0")) == (409, 5, "dictionary_in_use")
    ok(other_admin.call("DELETE", f"admin/forms/{holder}"))
    ok(super_admin.call("DELETE", "admin/dicts/grades?schId=0"))


@pytest.mark.parametrize(
    ("items", "path"),
    [
        ([], "items"),
        (options(*map(str, range(MAX_OPTIONS + 1))), "items"),
        (options("a", "A", "a"), "items[2].value"),
        (options("x" * 201), "items[0].value"),
        ([{"value": "a"}], "items[0].label"),
        ([{"value": "a", "label": "a", "quota": 1}], "items[0].quota"),
    ],
)
def test_malformed_items_are_refused_by_their_path(admin, grades, items, path):
    assert list(faults(admin.post("admin/dicts", code="new", name="新", items=items))) == [path]
    assert list(faults(put(admin, items=items))) == [path]


def test_a_code_is_taken_once_and_never_changes(admin, grades):
    again = admin.post("admin/dicts", code="grades", name="又", items=options("x"))

    assert refusal(again) == (409, 5, "code_taken")
    assert list(faults(put(admin, "x", code="other"))) == ["code"]
    assert ok(put(admin, "x", code="grades", name="Years"))["name"] == "Years"
    assert [ok(admin.get("admin/dicts", keyword=word))["total"] for word in ("YEAR", "年级")] == [1, 0]


def test_a_stale_revision_is_refused(admin, grades):
    ok(put(admin, "first", revision=grades["revision"]))

    assert refusal(put(admin, "second", revision=grades["revision"])) == (409, 5, "stale_revision")


def test_an_author_picks_from_dictionaries_without_the_right_to_manage_them(author, grades):
    assert refusal(author.get("admin/dicts")) == (403, 3, "module_forbidden")
    assert ok(author.get("admin/forms/choices"))["dicts"] == [
        {"code": "grades", "name": "年级", "schId": author.school_id, "itemCount": 2, "hasLevels": False}
    ]
