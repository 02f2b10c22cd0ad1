"""A definition out and in as JSON."""

import json

import pytest

from forms_app.models import Dictionary
from tests.callers import faults, ok, refusal
from tests.factories import field, options
from tests.forms_app.drafting import FIRST, draft, first_field
from tests.forms_app.every_type import every_field

GRADE = field("grade", "select", options="dict:grades")


@pytest.fixture
def package(admin, student, grades):
    settings = {"oncePer": "day", "roster": {"people": [student.id]}}
    return ok(admin.get(f"admin/forms/{draft(admin, GRADE, *every_field(), settings=settings)}/definition"))


def bring_in(caller, package, query=""):
    return caller.call("POST", f"admin/forms/import{query}", package)


def test_a_form_moves_to_another_school_whole_but_for_its_roster(other_admin, package):
    arrived = ok(bring_in(other_admin, package))

    assert arrived["dicts"] == [{"code": "grades", "outcome": "created"}]
    assert (arrived["form"]["status"], arrived["form"]["settings"]) == ("draft", {"oncePer": "day"})
    assert ok(other_admin.get(f"admin/forms/{arrived['form']['formUuid']}/definition")) == package


def test_steps_are_exported_imported_and_copied_without_their_people(admin, other_admin, teacher):
    def steps(*people):
        return [
            {"name": "派工", "by": {"people": list(people)}},
            {"name": "维修", "by": "assignee", "if": '{note} = "急"'},
        ]

    form = admin.publish(settings={"steps": steps(teacher.id)})
    package = ok(admin.get(f"admin/forms/{form}/definition"))
    copy = ok(admin.post(f"admin/forms/{form}/copy", code="copy", name="副本"))
    by_hand = package | {"form": package["form"] | {"settings": {"steps": steps(other_admin.id)}}}

    for each in (package["form"], copy, ok(bring_in(other_admin, by_hand))["form"]):
        assert each["settings"] == {"steps": steps()}
    assert ok(admin.get(f"admin/forms/{form}"))["settings"] == {"steps": steps(teacher.id)}


def test_the_file_may_have_a_byte_order_mark(other_admin, package):
    saved = json.dumps(package, ensure_ascii=False, indent=2).encode("utf-8-sig")

    assert ok(bring_in(other_admin, saved))["form"]["groups"] == package["form"]["groups"]


def test_a_dictionary_with_the_same_items_is_reused(admin, package):
    arrived = ok(bring_in(admin, package, "?code=again&name=Again"))

    assert arrived["dicts"] == [{"code": "grades", "outcome": "reused"}]
    assert (arrived["form"]["code"], arrived["form"]["name"]) == ("again", "Again")


def test_a_dictionary_with_other_items_is_left_alone(other_admin, package, grades):
    theirs = ok(other_admin.post("admin/dicts", code="grades", name="别的", items=options("x")))

    arrived = ok(bring_in(other_admin, package))

    assert arrived["dicts"] == [{"code": "grades", "outcome": "inlined"}]
    assert first_field(arrived["form"])["options"] == grades["items"]
    assert ok(other_admin.get("admin/dicts/grades")) == theirs


def test_importing_gives_no_right_to_manage_dictionaries(person, other_school, package):
    arrived = ok(bring_in(person(school=other_school, modules=["/admin/forms"]), package))

    assert arrived["dicts"] == [{"code": "grades", "outcome": "inlined"}]
    assert not Dictionary.objects.filter(school_id=other_school.id)


def test_a_refused_import_leaves_no_dictionary_behind(other_admin, package):
    draft(other_admin)

    assert refusal(bring_in(other_admin, package)) == (409, 5, "code_taken")
    assert not Dictionary.objects.filter(school_id=other_admin.school_id)


@pytest.mark.parametrize(
    ("damage", "path"),
    [
        ({"format": "other", "pages": []}, "format"),
        ({"formatVersion": 2, "more": 1}, "formatVersion"),
        ({"dicts": []}, f"form.{FIRST}.options"),
        ({"dicts": [{"code": "grades", "name": "x", "items": options("a", "a")}]}, "dicts[0].items[1].value"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_by_its_one_cause(other_admin, package, damage, path):
    assert list(faults(bring_in(other_admin, package | damage))) == [path]
