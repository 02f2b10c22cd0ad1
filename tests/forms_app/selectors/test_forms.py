"""Shadowing."""

import pytest

from forms_app.models import Form
from forms_app.selectors.forms import (
    FormNotFound,
    FormRef,
    current_versions,
    find_form,
    form_by_code,
    published_forms,
    unshadowed,
)
from tests.callers import ok
from tests.forms_app.drafting import draft

STEPS = {"draft": [], "published": ["publish"], "disabled": ["publish", "disable"]}


def form_in_state(caller, state, school=None):
    form = draft(caller, school=school)
    for step in STEPS.get(state, ["publish"]):
        ok(caller.post(f"admin/forms/{form}/{step}"))
    if state == "deleted":
        ok(caller.call("DELETE", f"admin/forms/{form}"))
    return form


@pytest.mark.parametrize(
    ("schools", "platforms", "winner"),
    [
        ("published", "published", "school"),
        ("draft", "published", "platform"),
        ("disabled", "published", "platform"),
        ("deleted", "published", "platform"),
        ("disabled", "disabled", "school"),
        ("draft", "disabled", "platform"),
        ("draft", "deleted", "school"),
    ],
)
def test_only_a_published_form_shadows_the_platforms(admin, super_admin, schools, platforms, winner):
    forms = {
        "school": form_in_state(admin, schools),
        "platform": form_in_state(super_admin, platforms, school=0),
    }

    assert form_by_code(admin.school_id, "demo").uuid.hex == forms[winner]


def test_shadowing_is_by_code_within_one_school_and_app(admin, other_admin, super_admin):
    shared, in_hall = (
        super_admin.publish(school=0, code="demo", appCode=app) for app in ("form-center", "hall")
    )
    own = admin.publish(code="demo")
    uuid = Form.objects.get(school_id=0, app_code="form-center").uuid

    assert find_form(admin.school_id, FormRef(uuid)).uuid.hex == shared
    assert find_form(other_admin.school_id, FormRef(code="demo")).uuid.hex == shared
    assert {form.uuid.hex for form in unshadowed(published_forms(admin.school_id))} == {own, in_hall}


@pytest.mark.parametrize("code", ["DEMO", "demo ", "démo"])
def test_a_code_is_compared_exactly(admin, code):
    admin.publish(code="demo")

    with pytest.raises(FormNotFound, match=f"^表单不存在：{code}$"):
        form_by_code(admin.school_id, code)


def test_current_versions_have_the_published_name(admin):
    form = admin.publish(name="一")
    ok(admin.change(form, name="二"))
    ok(admin.post(f"admin/forms/{form}/publish"))
    ok(admin.change(form, name="草稿"))

    assert [version.name for version in current_versions(published_forms(admin.school_id))] == ["二"]
