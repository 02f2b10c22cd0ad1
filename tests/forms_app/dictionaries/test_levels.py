import pytest

from tests.callers import faults, ok
from tests.factories import field, options
from tests.forms_app.drafting import FIRST, condition, create, first_field

PLACE = field("place", "cascade", options="dict:places", searchable=True)
SITE = field("site", "select", options="dict:places", searchable=True)


def item(value, *children, **more):
    return {
        "value": value,
        "label": f"选项{value}",
        **({"children": list(children)} if children else {}),
    } | more


def off(value, *children):
    return item(value, *children, disabled=True)


def keep(admin, *items):
    ok(admin.call("PUT", "admin/dicts/places", {"items": list(items)}))


def deep(levels):
    return item("x", deep(levels - 1)) if levels > 1 else item("x")


@pytest.fixture(autouse=True)
def places(admin):
    items = [item("e", item("1"), item("2")), item("w", item("1")), item("n")]
    return ok(admin.post("admin/dicts", code="places", name="地点", items=items))["items"]


def test_a_cascade_gets_every_level_and_a_flat_field_the_first(admin, places):
    cascade, flat = admin.publish(PLACE, code="cascade"), admin.publish(SITE, code="flat")
    assert first_field(ok(admin.get("resolve", formUuid=cascade)))["options"] == places
    assert first_field(ok(admin.get("resolve", formUuid=flat)))["options"] == options("e", "w", "n")
    assert ok(admin.get("admin/forms/choices"))["dicts"][0]["itemCount"] == 6

    keep(admin, item("e", item("3")), *places[1:])

    usage = ok(admin.get("admin/dicts/places/usage"))["items"]
    assert {each["code"]: each["needsPublishing"] for each in usage} == {"cascade": True, "flat": False}
    assert [ok(admin.get(f"admin/forms/{form}"))["draftChanged"] for form in (cascade, flat)] == [True, False]


@pytest.mark.parametrize(
    ("spec", "refused", "taken"),
    [
        (PLACE, ["e", "2"], ["e", "1"]),
        (PLACE, ["w", "1"], ["n"]),
        (PLACE, ["s", "1"], ["n"]),
        (SITE, "w", "s"),
        (SITE | {"type": "multiselect"}, ["e", "w"], ["e", "n"]),
        (SITE | {"type": "ranking"}, ["e", "w", "n"], ["n", "e", "s"]),
        (SITE | {"type": "matrix", "rows": options("r")}, {"r": "w"}, {"r": "e"}),
        (field("rows", "table", columns=[SITE | {"searchable": False}]), [{"site": "w"}], [{"site": "e"}]),
    ],
)
def test_a_disabled_item_and_those_below_it_cannot_be_chosen(admin, student, spec, refused, taken):
    keep(admin, item("e", item("1"), off("2")), off("w", item("1")), item("n"), item("s", off("1")))
    form = admin.publish(spec)

    [message] = faults(student.submit(form, {spec["key"]: refused})).values()

    assert "已停用" in message
    ok(student.submit(form, {spec["key"]: taken}))


def test_an_old_answer_keeps_a_disabled_item_but_no_edit_chooses_one(admin, student, places):
    fields = PLACE, field("note")
    form = admin.publish(*fields, settings={"allowEdit": True})
    answer = ok(student.submit(form, {"place": ["e", "2"]}))["answerId"]
    keep(admin, item("e", item("1"), off("2")), off("w", item("1")), item("n"))
    changes = ok(admin.get(f"admin/forms/{form}/diff"))["changes"]
    assert [list(change["after"]) for change in changes] == [["e/2", "w", "w/1"]]
    ok(admin.post(f"admin/forms/{form}/publish"))

    ok(student.post("answer/edit", answerId=answer, values={"place": ["e", "2"], "note": "改"}))
    moved = student.post("answer/edit", answerId=answer, values={"place": ["w", "1"]})

    assert list(faults(moved)) == ["values.place"]
    assert len(admin.rows(form, {"field": "place", "op": "eq", "value": "e/2"})) == 1
    [counted] = ok(admin.post("admin/data/report", formUuid=form))["fields"]
    assert {"value": "e/2", "label": "选项e / 选项2", "count": 1} in counted["buckets"]


def test_a_condition_may_name_a_disabled_item_but_a_default_may_not(admin):
    keep(admin, item("e"), off("w"))

    ok(create(admin, SITE, field("more", showIf=condition("site", "eq", "w"))))
    assert list(faults(create(admin, SITE | {"default": "w"}))) == [f"{FIRST}.default"]


@pytest.mark.parametrize(
    "spec",
    [
        SITE | {"options": [off("a")]},
        PLACE | {"options": [item("a", off("b")), item("c")]},
    ],
)
def test_a_question_must_leave_something_to_choose(admin, spec):
    assert list(faults(create(admin, spec))) == [f"{FIRST}.options"]


@pytest.mark.parametrize(
    ("items", "path"),
    [
        ([item("a", item("b"), item("b"))], "items[0].children[1].value"),
        ([item("a", item("b/c"))], "items[0].children[0].value"),
        ([item("a" * 150, item("b" * 50))], "items[0].children[0].value"),
        ([item("a", disabled="yes")], "items[0].disabled"),
        ([item("a", children="b")], "items[0].children"),
        ([deep(6)], "items[0]" + ".children[0]" * 5),
        ([item(name, *options(*map(str, range(2500)))) for name in "ab"], "items"),
    ],
)
def test_malformed_levels_are_refused_by_their_path(admin, items, path):
    assert list(faults(admin.post("admin/dicts", code="new", name="新", items=items))) == [path]


def test_levels_and_disabled_items_travel_with_an_exported_form(admin, other_admin):
    items = [item("e", item("1"), off("2")), off("w"), deep(5)]
    keep(admin, *items)
    package = ok(admin.get(f"admin/forms/{admin.publish(PLACE, SITE)}/definition"))

    ok(other_admin.call("POST", "admin/forms/import", package))
    assert ok(other_admin.get("admin/dicts/places"))["items"] == items

    keep(other_admin, item("other"))
    inlined = ok(other_admin.call("POST", "admin/forms/import?code=again", package))["form"]
    assert [spec["options"] for spec in inlined["groups"][0]["fields"]] == [
        items,
        [item("e"), off("w"), item("x")],
    ]
