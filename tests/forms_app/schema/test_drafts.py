"""What a draft must pass to be saved."""

import pytest

from forms_app.fields.limits import MAX_FIELDS, MAX_GROUPS, MAX_OPTIONS
from tests.callers import faults, ok
from tests.factories import field, groups, options
from tests.forms_app.drafting import FIRST, condition, create, first_field


def branches(levels, value="v"):
    return [
        {"value": value, "label": "层"} | ({"children": branches(levels - 1, value)} if levels > 1 else {})
    ]


def numbered_options(count):
    return options(*map(str, range(count)))


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        ("text", ""),
        (field("1st"), ".key"),
        (field("名字"), ".key"),
        (field("k" * 65), ".key"),
        (field("a\n"), ".key"),
        (field("a", "slider"), ".type"),
        (field("a", label=" "), ".label"),
        (field("a", requried=True), ".requried"),
        (field("a", required="yes"), ".required"),
        (field("a", min=1), ".min"),
        (field("a", minLength=501), ".minLength"),
        (field("a", maxLength=5.0), ".maxLength"),
        (field("a", pattern="(?=a)"), ".pattern"),
        (field("a", pattern="("), ".pattern"),
        (field("a", default=1), ".default"),
        (field("a", "number", min=2, max=1), ".min"),
        (field("a", "number", max="9"), ".max"),
        (field("a", "number", decimals=7), ".decimals"),
        (field("a", "date", min="2026-1-9"), ".min"),
        (field("a", "select"), ".options"),
        (field("a", "select", options=[]), ".options"),
        (field("a", "select", options="grades"), ".options"),
        (field("a", "select", options="dict:missing"), ".options"),
        (field("a", "select", options=options("x", "x")), ".options[1].value"),
        (field("a", "select", options=options("x" * 300)), ".options[0].value"),
        (field("a", "select", options=options(1)), ".options[0].value"),
        (field("a", "select", options=options("x"), default="y"), ".default"),
        (field("a", "select", options=numbered_options(MAX_OPTIONS + 1)), ".options"),
        (field("a", "radio", options=[{"value": "x", "label": "x", "quota": -1}]), ".options[0].quota"),
        (field("a", "ranking", options=[{"value": "x", "label": "x", "quota": 1}]), ".options[0].quota"),
        (field("a", "multiselect", options=options("x"), minItems=2), ".minItems"),
        (field("a", "upload", accept=["pdf"]), ".accept[0]"),
        (field("a", "person", default=[1]), ".default"),
        (field("a", "note", required=True), ".required"),
        (field("a", "cascade", options=branches(6)), ".options[0]" + ".children[0]" * 5),
        (field("a", "cascade", options=branches(2, "v" * 100)), ".options[0].children[0].value"),
        (field("a", "cascade", options=options("x/y")), ".options[0].value"),
        (field("a", "matrix", rows=options("r", "r"), options=options("x")), ".rows[1].value"),
        (field("a", "matrix", rows=options("r" * 100), options=options("x" * 100)), ".rows[0].value"),
        (field("a", "matrix", rows=numbered_options(50), options=numbered_options(101)), ".options"),
        (field("a", "table", columns=[field("b", "upload")]), ".columns[0].type"),
        (field("a", "table", columns=[field("b"), field("B")]), ".columns[1].key"),
        (field("a", "table", columns=[field("b", sensitive=True)]), ".columns[0].sensitive"),
    ],
)
def test_a_problem_in_a_field_is_refused_at_saving_by_its_path(author, spec, path):
    assert list(faults(create(author, spec))) == [FIRST + path]


@pytest.mark.parametrize(
    ("sent", "path"),
    [
        ({}, "groups"),
        ([None], "groups[0]"),
        ([{"key": "g"}], "groups[0].fields"),
        ([{"key": "g", "fields": {}}], "groups[0].fields"),
        ([{"key": "g", "fields": [], "titel": ""}], "groups[0].titel"),
        ([{"key": "g", "fields": []}, {"key": "G", "fields": []}], "groups[1].key"),
        ([*groups(field("name")), {"key": "g", "fields": [field("Name")]}], "groups[1].fields[0].key"),
    ],
)
def test_a_problem_in_the_groups_is_refused_by_its_path(author, sent, path):
    assert list(faults(author.post("admin/forms/validate", groups=sent))) == [path]


def test_every_problem_is_listed_at_once_and_none_twice(author):
    broken, dependent = field("a", "number", min="0", max="1"), field("b", showIf=condition("a", "gt", 0))

    reply = create(author, broken, dependent, field("c", label=""), settings={"maxAnswers": 0})

    assert set(faults(reply)) == {
        "settings.maxAnswers",
        f"{FIRST}.min",
        f"{FIRST}.max",
        "groups[0].fields[2].label",
    }


def test_a_draft_may_reach_each_limit(author):
    fields = [field(f"f{index}") for index in range(MAX_FIELDS - 2)]
    largest = field("a", "select", options=numbered_options(MAX_OPTIONS))

    saved = ok(create(author, largest, field("b", "cascade", options=branches(5)), *fields))

    assert len(saved["groups"][0]["fields"]) == MAX_FIELDS


def test_a_draft_past_a_limit_is_refused_by_that_limit(admin):
    ok(admin.post("admin/dicts", code="big", name="大", items=numbered_options(MAX_OPTIONS)))
    too_large = {
        "500": groups(*(field(f"f{index}") for index in range(MAX_FIELDS + 1))),
        "100000": groups(*(field(f"f{index}", "select", options="dict:big") for index in range(21))),
        "100": [{"key": f"g{index}", "fields": []} for index in range(MAX_GROUPS + 1)],
    }
    for limit, sent in too_large.items():
        assert f" {limit} " in faults(create(admin, groups=sent))["groups"]


def test_validating_serves_the_groups_and_saves_nothing(author, grades):
    sent = groups(field("grade", "select", options="dict:grades", required=True))

    served = first_field(ok(author.post("admin/forms/validate", groups=sent)))

    assert served["options"] == grades["items"]
    assert served["valueSchema"] == {"type": "string", "enum": ["g1", "g2"]}
    assert ok(author.get("admin/forms"))["total"] == 0
