"""Making, changing, listing, copying and deleting forms."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from formcenter.errors import Forbidden
from forms_app.actions.drafting import create_form
from forms_app.schema.drafts import Definition
from tests.callers import faults, ok, refusal
from tests.factories import field, groups
from tests.forms_app.drafting import MADE_CODE, create, draft

WRITES = [("PATCH", ""), ("DELETE", ""), ("POST", "/publish"), ("POST", "/disable"), ("POST", "/enable")]
READS = [("GET", call) for call in ("", "/versions", "/versions/1", "/diff", "/definition")]


def call(caller, method, form, suffix):
    return caller.call(method, f"admin/forms/{form}{suffix}", {"revision": 1} if method == "PATCH" else None)


def codes(caller, **query):
    return [form["code"] for form in ok(caller.get("admin/forms", **query))["items"]]


def test_a_new_form_is_a_draft_that_reads_back_as_sent(author):
    sent = groups(field("name", label="𠮷田😀", maxLength=5))

    made = ok(create(author, name="表单😀", groups=sent))

    assert ok(author.get(f"admin/forms/{made['formUuid']}")) == made
    assert made.items() >= {"status": "draft", "version": 0, "revision": 1, "appCode": "form-center"}.items()
    assert (made["schId"], made["name"], made["groups"]) == (author.school_id, "表单😀", sent)


@pytest.mark.parametrize(
    ("part", "value"),
    [
        *(("code", code) for code in ("", "a b", "表单", "c" * 50, "a\n", 1)),
        *(("audience", audience) for audience in ([], "STUDENT", ["STUDENT", "STUDENT"])),
        ("name", " "),
        ("appCode", "a/b"),
        ("status", "published"),
    ],
)
def test_a_malformed_part_is_refused_by_name(author, part, value):
    assert list(faults(create(author, **{part: value}))) == [part]


def test_a_code_is_unique_exactly_within_a_school_and_app(author, other_admin):
    draft(author)

    assert refusal(create(author)) == (409, 5, "code_taken")
    assert refusal(author.change(draft(author, code="Demo"), code="demo")) == (409, 5, "code_taken")
    ok(create(author, appCode="hall"))
    ok(create(other_admin))


def test_a_change_replaces_only_what_it_names_and_needs_the_latest_revision(author):
    form = draft(author, description="说明")

    changed = ok(author.change(form, name="新名"))
    late = author.call("PATCH", f"admin/forms/{form}", {"revision": 1, "name": "迟到"})

    assert (changed["name"], changed["description"], changed["revision"]) == ("新名", "说明", 2)
    assert refusal(late) == (409, 5, "stale_revision")
    assert list(faults(author.call("PATCH", f"admin/forms/{form}", {"name": "x"}))) == ["revision"]
    assert ok(author.get(f"admin/forms/{form}")) == changed


def test_the_code_and_app_are_fixed_by_the_first_publishing(author):
    form = author.publish(code="demo")

    assert list(faults(author.change(form, code="other", appCode="hall"))) == ["code", "appCode"]
    ok(author.change(form, code="demo", appCode="form-center"))


def test_the_list_is_filtered_before_it_is_paged(author, other_admin):
    draft(other_admin, code="elsewhere")
    draft(author, code="trip", name="ÉTÉ 100%")
    author.publish(code="Leave_1", appCode="hall")
    draft(author, code="leave-2")

    assert codes(author) == ["leave-2", "Leave_1", "trip"]
    assert codes(author, keyword="été") == codes(author, keyword="%") == ["trip"]
    assert codes(author, keyword="LEAVE_") == codes(author, status="published") == ["Leave_1"]
    assert (codes(author, appCode="hall"), codes(author, appCode="HALL")) == (["Leave_1"], [])
    assert len(codes(author, keyword="", status="", appCode="")) == 3
    page = ok(author.get("admin/forms", keyword="leave", page=2, pageSize=1))
    assert (page["total"], [form["code"] for form in page["items"]]) == (2, ["Leave_1"])


@pytest.mark.parametrize(
    "query", [{"status": "open"}, {"page": 0}, {"pageSize": 101}, {"deleted": "perhaps"}]
)
def test_a_malformed_list_query_is_refused(author, query):
    assert faults(author.get("admin/forms", **query)).keys() == query.keys()


def test_the_list_takes_the_same_queries_however_long(author, django_assert_num_queries):
    draft(author)
    with CaptureQueriesContext(connection) as for_one:
        codes(author)
    count = len(for_one)
    for index in range(5):
        draft(author, code=f"more{index}")

    with django_assert_num_queries(count):
        codes(author)


def test_a_deleted_form_frees_its_code_and_comes_back_with_its_answers(admin, student):
    form = admin.publish(code="demo")
    student.answer(form, note="x")

    assert ok(admin.call("DELETE", f"admin/forms/{form}")) is None

    assert refusal(admin.get(f"admin/forms/{form}")) == (404, 2, "form_not_found")
    assert (codes(admin), codes(admin, deleted="true")) == ([], ["demo"])
    successor = draft(admin)
    assert refusal(admin.post(f"admin/forms/{form}/restore")) == (409, 5, "code_taken")
    ok(admin.call("DELETE", f"admin/forms/{successor}"))
    assert ok(admin.post(f"admin/forms/{form}/restore"))["status"] == "published"
    assert len(admin.rows(form)) == 1


def test_a_copy_is_a_new_draft_without_the_roster(author, student):
    source = author.publish(settings={"maxAnswers": 5, "roster": {"people": [student.id]}})
    ok(author.change(source, groups=groups(field("newer"))))

    copy = ok(author.post(f"admin/forms/{source}/copy", code="again", name="副本"))

    assert (copy["status"], copy["version"], copy["name"]) == ("draft", 0, "副本")
    assert (copy["groups"], copy["settings"]) == (groups(field("newer")), {"maxAnswers": 5})


@pytest.mark.parametrize(("method", "suffix"), READS + WRITES)
def test_another_schools_form_does_not_exist(admin, other_admin, method, suffix):
    assert refusal(call(other_admin, method, admin.publish(), suffix)) == (404, 2, "form_not_found")


@pytest.mark.parametrize(("method", "suffix"), WRITES)
def test_only_the_super_admin_changes_a_platform_form(super_admin, admin, method, suffix):
    form = super_admin.publish(school=0)

    assert refusal(call(admin, method, form, suffix)) == (403, 3, "platform_read_only")
    ok(call(super_admin, method, form, suffix))


def test_a_school_sees_a_platform_form_and_adapts_it_by_copying(super_admin, admin):
    form = super_admin.publish(school=0, code="shared")

    [listed] = ok(admin.get("admin/forms"))["items"]
    copy = ok(admin.post(f"admin/forms/{form}/copy", code="shared", name="本校"))

    assert (listed["schId"], listed["editable"]) == (0, False)
    assert (copy["schId"], copy["editable"]) == (admin.school_id, True)


def test_nobody_sees_or_restores_anothers_bin(super_admin, admin, other_admin):
    for owner, form in ((super_admin, draft(super_admin, school=0)), (other_admin, draft(other_admin))):
        ok(owner.call("DELETE", f"admin/forms/{form}"))

        assert codes(admin, deleted="true") == []
        assert refusal(admin.post(f"admin/forms/{form}/restore")) == (404, 2, "form_not_found")


def test_an_action_checks_the_right_itself(teacher):
    with pytest.raises(Forbidden):
        create_form(teacher.viewer, Definition("demo", "示例", ["STUDENT"], []))


UNCODED = {"name": "示例表单", "audience": ["STUDENT"], "groups": groups(field("note"))}


def test_a_form_that_is_made_copied_or_imported_without_a_code_gets_its_own(admin):
    first = ok(admin.post("admin/forms", **UNCODED))
    path = f"admin/forms/{first['formUuid']}"
    copy = ok(admin.post(f"{path}/copy", name="副本"))
    imported = ok(admin.post("admin/forms/import", **ok(admin.get(f"{path}/definition")) | {"form": UNCODED}))

    made = {first["code"], copy["code"], imported["form"]["code"]}
    assert len(made) == 3
    assert all(map(MADE_CODE.fullmatch, made))
    assert ok(admin.change(first["formUuid"], name="改名"))["code"] == first["code"]


def test_a_made_code_is_not_that_of_a_platform_form(admin, super_admin, monkeypatch):
    super_admin.publish(school=0, code="bcdfgh")
    drawn = iter(["bcdfgh", "jkmnpq"])
    monkeypatch.setattr("forms_app.actions.drafting.get_random_string", lambda *_: next(drawn))

    assert ok(admin.post("admin/forms", **UNCODED))["code"] == "jkmnpq"
