"""What holds for every field type."""

import json
from collections import Counter

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from formcenter.errors import InvalidInput
from forms_app.fields.base import Cell, Chart, is_empty
from forms_app.fields.palette import palette
from forms_app.fields.registry import FIELD_TYPES
from forms_app.fields.search_terms import TERM_LENGTH, AnyOf, Between, Filter, Operator, StartsWith
from forms_app.schema.diff import NOT_PLAIN_SETTINGS
from forms_app.schema.diff_labels import setting_name
from forms_app.schema.drafts import checked_groups
from forms_app.schema.values import checked_values
from spreadsheets.reading.cells import BadCell
from tests.callers import ok
from tests.factories import field as field_spec
from tests.factories import groups
from tests.forms_app.drafting import condition, schema_with
from tests.forms_app.every_type import ANSWERABLE, SAMPLES, SELF_CONTAINED, every_field

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["a", "g1"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["who", "pace", "value"]), inner)
    ),
    max_leaves=5,
)


def for_each(samples):
    return pytest.mark.parametrize("sample", samples, ids=lambda sample: sample.key)


every_type = for_each(ANSWERABLE)
searchable_types = for_each([each for each in ANSWERABLE if each.field().operators])


def filter_for(field, operator, value):
    return Filter(field.key, operator, value=value, values=(value,), from_=value, to=value)


def passes(term, match):
    match match:
        case AnyOf(terms):
            return term.term in terms
        case Between(low, high):
            return low <= term.term <= high
        case StartsWith(prefix):
            return (term.term + term.tail).startswith(prefix.term + prefix.tail)


def test_every_registered_type_has_a_sample():
    assert SAMPLES.keys() == FIELD_TYPES.keys()
    assert [each.key for each in ANSWERABLE] == [
        key for key in SAMPLES if FIELD_TYPES[key].takes_value and not FIELD_TYPES[key].is_computed
    ]
    assert all(each.good and each.bad for each in ANSWERABLE)


def test_every_setting_has_a_name_for_the_publish_dialog():
    settings = {setting for entry in palette().values() for setting in entry["settings"]}

    assert all(setting_name(setting) for setting in settings - NOT_PLAIN_SETTINGS)


@every_type
def test_good_values_pass_and_bad_ones_are_refused_under_the_fields_key(sample):
    schema = schema_with(sample.spec)
    for value in sample.good:
        checked = checked_values(schema, {sample.key: value})
        assert (checked.values, checked.problems) == ({sample.key: value}, ())
    for value in sample.bad:
        problems = checked_values(schema, {sample.key: value}).problems
        assert problems, value
        assert all(problem.field.startswith(f"values.{sample.key}") for problem in problems)


@every_type
@pytest.mark.parametrize("empty", [None, "", []])
def test_an_empty_value_fails_required_and_is_otherwise_kept_as_sent(sample, empty):
    sent = {sample.key: empty}

    assert checked_values(schema_with(sample.spec), sent).values == sent
    jsonschema.validate(empty, sample.field().served()["valueSchema"])
    [problem] = checked_values(schema_with(sample.spec | {"required": True}), sent).problems
    assert problem.field == f"values.{sample.key}"


@every_type
@given(data=st.data())
def test_a_valid_value_passes_its_value_schema(sample, data):
    field, value = sample.field(), data.draw(st.sampled_from(sample.good) | sample.values)

    assert field.answer_problems(value) == []
    jsonschema.Draft202012Validator(field.served()["valueSchema"]).validate(value)


@every_type
@given(value=JSON, required=st.booleans())
def test_any_json_is_either_refused_or_passes_the_value_schema(sample, value, required):
    field = sample.field(required=required)

    assert field.answer_problems(value) or jsonschema.Draft202012Validator(field.stored_schema()).is_valid(
        value
    )


@every_type
def test_a_value_schema_is_valid_plain_and_not_a_blank_cheque(sample):
    schema = sample.field(required=True).served()["valueSchema"]

    jsonschema.Draft202012Validator.check_schema(schema)
    assert "multipleOf" not in json.dumps(schema)
    assert "uniqueItems" not in json.dumps(schema)
    assert not all(map(jsonschema.Draft202012Validator(schema).is_valid, sample.bad))


@for_each([each for each in ANSWERABLE if each.field().fits_cell])
@given(data=st.data())
def test_a_cell_parses_back_to_its_value(sample, data):
    field, value = sample.field(), data.draw(st.sampled_from(sample.good) | sample.values)
    cell = field.cell(value)

    assert isinstance(cell, Cell)
    assert field.parse(cell) == value
    assert field.parse(str(cell)) == value, "a CSV file holds only text"


@every_type
@given(
    cell=st.text(max_size=12) | st.floats() | st.integers() | st.booleans() | st.datetimes() | st.timedeltas()
)
def test_any_cell_gives_something_to_check_or_names_its_problem(sample, cell):
    field = sample.field()
    try:
        outcome = field.answer_problems(field.parse(cell))
    except BadCell as fault:
        outcome = [fault.message]

    assert all(str(each).strip() for each in outcome)


@every_type
def test_a_blank_cell_is_no_answer(sample):
    assert [sample.field().parse(cell) for cell in (None, "")] == [None, None]


@every_type
def test_a_mask_does_not_hold_the_value(sample):
    field = sample.field(sensitive=True)
    for value in sample.good:
        assert "****" in field.masked(value)
        assert str(field.cell(value)) not in field.masked(value)


@searchable_types
@given(data=st.data())
def test_each_bucket_leads_to_the_answers_that_it_counts(db, sample, data):
    field = sample.field()
    answers = [field.terms(value) for value in data.draw(st.lists(sample.values, min_size=1, max_size=5))]
    counts = Counter(term.verbatim or term.term for terms in answers for term in terms)
    buckets = field.buckets(counts)

    assert all(len(set(terms)) == len(terms) > 0 for terms in answers)
    assert all(len(term.term) <= TERM_LENGTH for terms in answers for term in terms)
    assert sum(bucket.count for bucket in buckets) == counts.total()
    for operator in field.operators:
        for bucket in buckets:
            match = field.match(filter_for(field, operator, bucket.value))
            found = sum(any(passes(term, match) for term in terms) for terms in answers)
            assert found >= bucket.count if operator is Operator.PREFIX else found == bucket.count


@searchable_types
def test_a_malformed_filter_value_is_refused(sample):
    field = sample.field()
    for operator in field.operators:
        with pytest.raises(InvalidInput):
            field.match(filter_for(field, operator, {"not": "a value"}))


@every_type
def test_only_a_type_with_operators_is_searchable_or_charted(sample):
    field = sample.field(searchable=True)

    assert field.searchable == bool(field.operators) == bool(field.terms(sample.good[0]))
    assert field.chart is Chart.NONE or field.searchable


@every_type
def test_only_a_type_that_identifies_points_at_files_or_people(sample):
    field, value = sample.field(), sample.good[0]

    assert field.holds_files == bool(field.attachments(value))
    assert field.identifies == bool(field.attachments(value) or field.people(value))


@every_type
def test_each_comparison_of_a_type_can_be_saved_and_evaluated(sample):
    field, value = sample.field(), sample.good[0]
    operand = field.parts(value)[0]
    for comparison in field.comparisons:
        wanted = {"filled": True, "in": [operand]}.get(comparison, operand)
        fields = sample.spec, field_spec("then", showIf=condition(sample.key, comparison, wanted))
        checked_groups(1, groups(*fields))

        kept = checked_values(schema_with(*fields), {sample.key: value, "then": "x"}).values

        assert ("then" in kept) == (comparison in ("eq", "in", "filled"))


@for_each(SAMPLES.values())
@given(data=st.data())
def test_any_json_as_a_setting_is_refused_or_gives_a_working_field(sample, data):
    setting = data.draw(st.sampled_from(palette()[sample.key]["settings"]))
    spec = sample.spec | {setting: data.draw(JSON)}
    try:
        checked_groups(1, groups(spec))
    except InvalidInput as refusal:
        assert all(problem.field.startswith("groups[0].fields[0].") for problem in refusal.problems)  # noqa: PT017
    else:
        [field] = schema_with(spec).sections[0].fields
        jsonschema.Draft202012Validator.check_schema(field.stored_schema())
        assert all(field.answer_problems(value) or not is_empty(field.cell(value)) for value in sample.good)


def test_a_form_of_every_type_is_served_and_stores_answers_as_sent(admin, student):
    form = admin.publish(*every_field())
    values = {each.key: each.good[0] for each in SELF_CONTAINED}

    served = ok(student.get("resolve", formUuid=form))["groups"][0]["fields"]
    student.answer(form, **values)

    assert [(each["type"], "valueSchema" in each) for each in served] == [(key, True) for key in SAMPLES]
    assert [row["values"] for row in admin.rows(form)] == [values]
