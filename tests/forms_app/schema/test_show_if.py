import pytest

from forms_app.schema.values import checked_values
from tests.callers import faults
from tests.factories import field, groups, options
from tests.forms_app.drafting import condition, create, schema_with

EARLIER = [
    field("name"),
    field("pick", "radio", options=options("a")),
    field("age", "number"),
    field("read", "note"),
]


def test_a_hidden_field_is_not_required_and_its_value_is_dropped_unchecked():
    schema = schema_with(
        field("ill", "switch"), field("how", required=True, showIf=condition("ill", "eq", True))
    )

    hidden = checked_values(schema, {"ill": False, "how": 5})

    assert (hidden.values, hidden.problems) == ({"ill": False}, ())
    assert [problem.field for problem in checked_values(schema, {"ill": True}).problems] == ["values.how"]


def test_an_invalid_value_is_reported_rather_than_compared():
    schema = schema_with(
        field("age", "number"), field("job", required=True, showIf=condition("age", "gt", 17))
    )

    assert [problem.field for problem in checked_values(schema, {"age": "18"}).problems] == ["values.age"]


@pytest.mark.parametrize(
    ("show_if", "path"),
    [
        (condition("later", "filled"), ".all[0].field"),
        (condition("own", "filled"), ".all[0].field"),
        (condition("missing", "filled"), ".all[0].field"),
        (condition("read", "filled"), ".all[0].op"),
        (condition("name", "gt", "a"), ".all[0].op"),
        (condition("name", "like", "a"), ".all[0].op"),
        (condition("name", "eq"), ".all[0].value"),
        (condition("name", "filled", "yes"), ".all[0].value"),
        (condition("pick", "eq", "b"), ".all[0].value"),
        (condition("pick", "in", "a"), ".all[0].value"),
        (condition("pick", "in", ["a", "b"]), ".all[0].value[1]"),
        (condition("age", "gt", "17"), ".all[0].value"),
        ({"all": []}, ".all"),
        ({}, ""),
        (condition("name", "filled") | {"any": condition("name", "filled")["all"]}, ""),
    ],
)
def test_an_unsuitable_condition_is_refused_at_saving(author, show_if, path):
    reply = create(author, *EARLIER, field("own", showIf=show_if), field("later"))

    assert list(faults(reply)) == [f"groups[0].fields[4].showIf{path}"]


def test_a_group_cannot_depend_on_its_own_field(author):
    [group] = groups(field("name"))

    reply = create(author, groups=[group | {"showIf": condition("name", "filled")}])

    assert list(faults(reply)) == ["groups[0].showIf.all[0].field"]
