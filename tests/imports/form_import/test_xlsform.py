import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from formcenter.errors import InvalidInput
from tests.imports.form_import.files import ask, choices, fields, places, xlsform

OPTIONS = [{"value": "yes", "label": "Yes"}, {"value": "no", "label": "No"}]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (ask("text", required="Yes", hint="Why?"), {"type": "text", "required": True, "help": "Why?"}),
        (ask("text", required="false", appearance="multiline"), {"type": "textarea"}),
        (ask("integer", default=3.0), {"type": "number", "decimals": 0, "default": 3}),
        (ask("decimal"), {"type": "number"}),
        (ask("dateTime"), {"type": "datetime"}),
        (ask("date", default="2026-09-01"), {"type": "date", "default": "2026-09-01"}),
        (ask("range"), {"type": "number", "min": 1, "max": 10, "decimals": 0}),
        (
            ask("range", parameters="start=0;end=1;step=0.1"),
            {"type": "number", "min": 0, "max": 1, "decimals": 1},
        ),
        (ask("range", parameters="start=1 end=5 step=1", appearance="rating"), {"type": "rating", "max": 5}),
        (ask("select_one yn", default="no"), {"type": "radio", "options": OPTIONS, "default": "no"}),
        (ask(" Select one  yn", appearance="minimal"), {"type": "select", "options": OPTIONS}),
        (
            ask("select_multiple yn", default="yes no"),
            {"type": "multiselect", "options": OPTIONS, "default": ["yes", "no"]},
        ),
        (ask("rank yn"), {"type": "ranking", "options": OPTIONS}),
        (ask("acknowledge"), {"type": "radio", "options": [{"value": "OK", "label": "I confirm"}]}),
        (ask("image"), {"type": "image", "maxItems": 1}),
        (ask("image", appearance="signature"), {"type": "signature"}),
        (ask("file"), {"type": "upload", "maxItems": 1}),
        (ask("note"), {"type": "note"}),
        (ask("text", read_only="yes"), {"type": "note"}),
    ],
)
def test_a_question_that_has_its_like_is_carried_over_without_a_remark(row, expected):
    proposal = xlsform(row | {"name": "q", "label": "Q"})

    assert (fields(proposal), proposal.remarks) == ({"q": {"key": "q", "label": "Q"} | expected}, [])


@pytest.mark.parametrize(
    ("row", "column", "kept"),
    [
        (ask("geopoint", "q", hint="Stand still"), "type", False),
        (ask("start", "q"), "type", False),
        (ask("hidden", "q"), "type", False),
        (ask("calculate", "q", calculation="1", trigger="${a}"), "type", False),
        (ask("calculate", "q", calculation="uuid()"), "calculation", False),
        (ask("select_one missing", "q"), "type", False),
        (ask("range", "q", parameters="start=x"), "type", False),
        (ask("text", "q", disabled="yes"), "type", False),
        (ask("barcode", "q"), "type", True),
        (ask("select_one_from_file towns.csv", "q"), "type", True),
        (ask("date", "q", calculation="once(today())"), "calculation", True),
        (ask("dateTime", "q", default="now()"), "default", True),
        (ask("note", "q", required="yes"), "required", True),
        (ask("note", "q", constraint="1 = 1"), "constraint", True),
        (ask("select_one yn", "q", default="maybe"), "default", True),
        (ask("select_one yn", "q", choice_filter="name != 'no'"), "choice_filter", True),
        (ask("text", "q", required="${a} = 1"), "required", True),
        (ask("text", "q", appearance="numbers"), "appearance", True),
        (ask("range", "q", parameters="start=0 end=10 step=5"), "parameters", True),
        (ask("text", "q", label="Hello ${a}"), "label", True),
        (ask("text", "q") | {"media::image": "a.png"}, "image", True),
        (ask("text", "q", never_heard_of="x"), "never_heard_of", True),
    ],
)
def test_whatever_is_not_carried_over_is_named_by_row_and_column(row, column, kept):
    proposal = xlsform(row)

    assert (places(proposal), "q" in fields(proposal)) == ({("survey", 2, column)}, kept)


def test_names_become_keys_that_differ_in_more_than_case():
    proposal = xlsform(*(ask("text", name) for name in ("first-name", "Age", "age", "姓名", "_x.y")))

    assert list(fields(proposal)) == ["first_name", "Age", "age_2", "q5", "x_y"]
    assert {row for _sheet, row, _column in places(proposal)} == {2, 4, 5, 6}


def test_styling_is_dropped_and_a_long_note_goes_on_in_its_help():
    styled = '# <span style="color:red">**Read**</span> snake_case_name, 2 * 3 * 4 and ____'
    made = fields(xlsform(ask("note", "a", label=styled), ask("note", "b", label="Terms\n" + "x" * 600)))

    assert made["a"]["label"] == "Read snake_case_name, 2 * 3 * 4 and ____"
    assert (made["b"]["label"], made["b"]["help"]) == ("Terms", "x" * 600)


def test_or_other_adds_a_choice_and_a_field_for_it():
    made = fields(xlsform(ask("select_multiple yn or_other", "a"), ask("select_one yn", "b")))

    assert [each["value"] for each in made["a"]["options"]] == ["yes", "no", "other"]
    assert made["a_other"]["showIf"] == {"all": [{"field": "a", "op": "eq", "value": "other"}]}
    assert made["b"]["options"] == OPTIONS


def test_an_inner_group_becomes_the_next_one_and_keeps_the_outer_condition():
    proposal = xlsform(
        ask("integer", "age"),
        ask("begin group", "child", relevant="${age} < 18", appearance="field-list"),
        ask("select_one yn", "ill"),
        ask("begin_group", "health", relevant="${ill} = 'yes'"),
        ask("text", "what"),
        ask("end_group"),
        ask("text", "school"),
        ask("end group"),
    )

    young, ill = {"field": "age", "op": "lt", "value": 18}, {"field": "ill", "op": "eq", "value": "yes"}
    assert [(each["key"], each.get("title"), each.get("showIf")) for each in proposal.groups] == [
        ("main", None, None),
        ("child", "Child", {"all": [young]}),
        ("health", "Child / Health", {"all": [young, ill]}),
        ("child_2", "Child", {"all": [young]}),
    ]
    assert proposal.remarks == []


def test_a_loop_and_a_group_that_stays_empty_are_left_out_whole():
    loop = ask("begin loop over yn", "each"), ask("text", "why"), ask("end loop")
    proposal = xlsform(ask("begin group", "g"), *loop, ask("end group"), ask("text", "a"))

    assert list(fields(proposal)) == ["a"]
    assert places(proposal) == {("survey", row, "type") for row in (2, 3, 4)}


def test_a_repeat_becomes_a_table_of_what_a_table_can_hold():
    proposal = xlsform(
        ask("begin repeat", "family", repeat_count=2),
        ask("text", "name", required="yes"),
        ask("integer", "age", required="yes", relevant="${name} != ''", constraint=". < 120"),
        ask("image", "photo"),
        ask("begin repeat", "pets"),
        ask("text", "pet"),
        ask("end repeat"),
        ask("end repeat"),
    )

    family = fields(proposal)["family"]
    assert (family["type"], family["minItems"], family["maxItems"]) == ("table", 2, 2)
    assert [(each["key"], each.get("required"), each.get("max")) for each in family["columns"]] == [
        ("name", True, None),
        ("age", None, 119),
    ]
    assert places(proposal) == {("survey", 4, "relevant"), ("survey", 5, "type"), ("survey", 6, "type")}


def test_selects_that_filter_each_other_become_one_cascade():
    proposal = xlsform(
        ask("select_one grades", "grade", required="yes"),
        ask("select_one classes", "class", choice_filter="grade=${grade}", relevant="${grade} != ''"),
        ask("select_one teams", "team", choice_filter="grade = ${grade} and ${class} = class"),
        ask("text", "after"),
        choices=[
            *choices("grades", 1, 2),
            *choices("classes", "a", grade=1.0),
            *choices("classes", "a", "b", grade=2),
            *choices("teams", "red", grade=2, **{"class": "a"}),
            *choices("teams", "lost", grade=3, **{"class": "a"}),
        ],
    )

    a, b, red = ({"value": name, "label": name.title()} for name in ("a", "b", "red"))
    assert list(fields(proposal)) == ["grade", "after"]
    assert fields(proposal)["grade"] == {
        "key": "grade",
        "label": "Grade / Class / Team",
        "required": True,
        "type": "cascade",
        "options": [
            {"value": "1", "label": "1", "children": [a]},
            {"value": "2", "label": "2", "children": [a | {"children": [red]}, b]},
        ],
    }
    assert places(proposal) == {
        ("survey", 3, "choice_filter"),
        ("survey", 4, "choice_filter"),
        ("choices", 8, "name"),
    }


def test_kobos_ratings_and_rankings():
    made = fields(
        xlsform(
            ask("begin_score", "likes") | {"kobo--score-choices": "yn"},
            ask("score__row", "rice", required="true"),
            ask("end_score"),
            ask("begin_rank", "best") | {"kobo--rank-items": "yn"},
            ask("rank__level", "first"),
            ask("end_rank"),
        )
    )

    assert (made["likes"]["rows"], made["likes"]["required"]) == ([{"value": "rice", "label": "Rice"}], True)
    assert (made["best"]["type"], made["best"]["maxItems"]) == ("ranking", 1)


@pytest.mark.parametrize(
    ("reader", "asked", "default", "label"),
    [
        ("zh-hans", "", "", "姓名"),
        ("en", "", "Français (fr)", "Nom"),
        ("en", "", "", "姓名"),
        ("zh-hans", "fr", "", "Nom"),
    ],
)
def test_one_language_is_chosen_and_the_others_are_named(reader, asked, default, label):
    row = {"type": "text", "name": "a", "label::中文 (zh)": "姓名", "Label :: Français (fr)": "Nom"}
    untranslated = {"type": "text", "name": "b", "label::中文 (zh)": "年龄"}
    with translation.override(reader):
        proposal = xlsform(
            row, untranslated, language=asked, choices=[], settings=[{"default_language": default}]
        )

    assert [each["label"] for each in fields(proposal).values()] == [label, "年龄"]
    assert [("Français" in each.message) for each in proposal.remarks] == [label == "姓名"]


def test_a_choice_whose_list_no_question_uses_is_named():
    listed = [*choices("sizes", "s"), *choices("szies", "m"), *choices("", "l")]
    proposal = xlsform(ask("select_one sizes", "size"), choices=listed)

    assert [each["value"] for each in fields(proposal)["size"]["options"]] == ["s"]
    assert places(proposal) == {("choices", 3, "list_name"), ("choices", 4, "list_name")}
    assert "szies" in proposal.remarks[0].message


def test_settings_give_the_name_the_code_and_pages_and_the_rest_is_named():
    settings = {"form_title": "Trip", "form_id": "trip", "style": "pages", "public_key": "abc"}
    proposal = xlsform(ask("text", "a"), settings=[settings], entities=[{"list_name": "trees"}])

    assert (proposal.name, proposal.code, proposal.settings) == ("Trip", "trip", {"paged": True})
    assert places(proposal) == {("settings", 2, "public_key"), ("entities", None, "")}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([ask("begin group", "g"), ask("text", "a")], "row 2: This begins here, but never ends"),
        ([ask("begin group", "g"), ask("end repeat")], "row 3: This ends something that has not begun"),
        ([ask("begin group", "g")] * 21, "at most 20 levels"),
        ([ask("note", "n")] * 501, "at most 500 fields"),
        ([ask("start", "n")] * 3001, "at most 3000 rows"),
    ],
)
def test_a_broken_or_oversized_survey_is_refused_with_its_cause(rows, cause):
    with pytest.raises(InvalidInput, match=cause):
        xlsform(*rows)


TYPES = ["text", "integer", "decimal", "date", "time", "range", "note", "image", "acknowledge", "rank yn"]
TYPES += ["select_one yn", "select_multiple yn or_other", "select_one", "calculate", "today", "?"]
TERMS = st.sampled_from([".", "${a}", "${b}", "name", "1", "-0.5", "''", "'yes'", "'0001-01-01'", "9" * 30])
SHAPES = [
    "{} = {}",
    "{} >= {}",
    "not({} < {})",
    "selected({}, {})",
    "regex({}, {})",
    "string-length({}) > {}",
    "{} mod {}",
    "coalesce({}, {})",
    "concat({}, {})",
    "round({}, {})",
    "sum({}) - count({})",
    "date({}) != decimal-date-time({})",
]
FORMULAS = st.builds(str.format, st.sampled_from(SHAPES), TERMS, TERMS)
ROWS = st.fixed_dictionaries(
    {"type": st.sampled_from(TYPES), "name": st.sampled_from(["a", "b", "A", "", "甲"])},
    optional=dict.fromkeys(["relevant", "constraint", "choice_filter", "calculation"], FORMULAS | TERMS)
    | dict.fromkeys(
        ["default", "label", "required", "read_only", "constraint_message"],
        TERMS | st.sampled_from(["yes", "<b></b>"]),
    ),
)


@given(st.lists(ROWS, min_size=1, max_size=6), st.sampled_from(["group", "repeat", "score", "rank"]))
def test_any_row_becomes_part_of_a_valid_form_or_is_named(rows, block):
    lists = {"kobo--score-choices": "yn", "kobo--rank-items": "yn"}
    proposal = xlsform(*rows, ask(f"begin {block}", "g") | lists, *rows, ask(f"end {block}"))

    left_out = {row for each in proposal.remarks if "Left out" in each.message for row in each.rows}
    assert len(fields(proposal)) + len(left_out) > len(rows)
