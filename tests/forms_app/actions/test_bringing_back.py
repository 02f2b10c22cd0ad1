"""A version that goes back into the draft, and a form that comes back from the bin."""

from importlib import import_module

import pytest
from django.apps import apps

from forms_app.models import FormVersion
from identity.models.roles import Module, Role
from tests.callers import ok, refusal
from tests.factories import field, groups, options
from tests.forms_app.drafting import MADE_CODE

LINKED = field("grade", "select", options="dict:grades")
TABLE = field("rows", "table", columns=[LINKED])


@pytest.fixture
def grades(admin):
    ok(admin.post("admin/dicts", code="grades", name="年级", items=options("7")))


def as_draft(admin, form, number=1):
    return ok(admin.get(f"admin/forms/{form}/versions/{number}/draft"))["groups"][0]["fields"]


def test_a_version_keeps_its_links_until_the_dictionary_is_deleted(admin, grades):
    own = field("own", "select", options=options("7"))
    form = admin.publish(LINKED, TABLE, own)
    admin.republish(form, field("note"))
    ok(admin.call("PUT", "admin/dicts/grades", {"items": options("8")}))

    assert as_draft(admin, form) == [LINKED, TABLE, own]
    ok(admin.call("DELETE", "admin/dicts/grades"))
    assert as_draft(admin, form)[0]["options"] == options("7")
    assert refusal(admin.get(f"admin/forms/{form}/versions/3/draft")) == (404, 2, "version_not_found")


def test_a_link_that_needed_no_new_version_is_kept_too(admin, grades):
    form = admin.publish(LINKED | {"options": options("7")})

    assert admin.republish(form, LINKED)["version"] == 1
    assert as_draft(admin, form) == [LINKED]


def test_the_upgrade_gives_versions_the_links_that_their_draft_still_has(admin, grades):
    own = LINKED | {"options": [{"value": "7", "label": "七号楼"}]}
    form = admin.publish(own)
    admin.republish(form, LINKED, TABLE)
    ok(admin.call("PUT", "admin/dicts/grades", {"items": options("7", "8")}))
    FormVersion.objects.update(dictionaries={})
    before = [row | {"dictionaries": None} for row in FormVersion.objects.order_by("id").values()]

    import_module("forms_app.migrations.0004_version_dictionaries").note_dictionaries(apps, None)

    assert (as_draft(admin, form, 1), as_draft(admin, form, 2)) == ([own], [LINKED, TABLE])
    assert [row | {"dictionaries": None} for row in FormVersion.objects.order_by("id").values()] == before


def deleted(author, **form):
    uuid = author.publish(code="leave", **form)
    ok(author.call("DELETE", f"admin/forms/{uuid}"))
    return uuid


def test_a_form_whose_code_is_taken_comes_back_under_another(admin, student):
    form = deleted(admin)
    rival = admin.publish(code="leave")
    admin.publish(code="busy")

    assert refusal(admin.post(f"admin/forms/{form}/restore", code="busy")) == (409, 5, "code_taken")
    assert ok(admin.post(f"admin/forms/{form}/restore", code="old-one"))["code"] == "old-one"

    assert ok(student.get("resolve", code="leave"))["formUuid"] == rival
    assert ok(student.submit(form, {}))["answerNo"].startswith("old-one-")
    for path in ("admin/forms", "admin/data/forms"):
        assert [each["formUuid"] for each in ok(admin.get(path, keyword="old-one"))["items"]] == [form]


def test_restoring_is_no_way_to_change_a_code_that_is_free(admin):
    assert ok(admin.post(f"admin/forms/{deleted(admin)}/restore", code="other"))["code"] == "leave"


def test_a_manager_without_the_right_to_forms_cannot_pick_the_code(admin, person):
    manager = person(Role.TEACHER, modules=[Module.CLASS_FORMS])
    form = deleted(admin, shares=[{"userId": manager.id, "access": "manage"}])
    admin.publish(code="leave")

    assert MADE_CODE.fullmatch(ok(manager.post(f"admin/forms/{form}/restore", code="platform"))["code"])


def test_an_empty_code_is_made(admin):
    form = deleted(admin)
    admin.publish(code="leave")

    assert MADE_CODE.fullmatch(ok(admin.post(f"admin/forms/{form}/restore", code=""))["code"])


def test_the_list_tells_what_is_published_from_the_draft(admin):
    form = admin.publish(name="旧名", audience=["STUDENT"])
    ok(admin.change(form, name="新名", audience=["PARENT"]))
    ok(admin.post("admin/forms", code="new", name="草稿", audience=["PARENT"], groups=groups()))

    published = [each["published"] for each in ok(admin.get("admin/forms"))["items"]]

    assert published == [None, {"name": "旧名", "audience": ["STUDENT"]}]
