"""What the page shows is what the server stores."""

import json
import os
from dataclasses import replace

import pytest

from forms_app.schema.values import Known
from tests.factories import field, groups
from tests.web.form.logic.cases import CASES, FACTS
from tests.web.form.logic.evaluators import Try, in_browser, on_server, schema_from
from tests.web.form.logic.random_forms import Author

SEEDS = range(int(os.environ.get("FORMULA_SEEDS", 20)))


def spelt(values):
    """In Python, True equals 1. In JSON, 1.0 does."""
    return json.dumps({key: float(value) if type(value) is int else value for key, value in values.items()})


@pytest.mark.parametrize("evaluate", [on_server, in_browser])
def test_the_table_of_cases(evaluate):
    outcomes = evaluate(
        [Try(schema_from(case.groups), case.values, Known(FACTS, case.row)) for case in CASES]
    )

    for case, outcome in zip(CASES, outcomes, strict=True):
        results = {key: outcome.values.get(key) for key in case.results}
        assert (spelt(results), outcome.refused) == (spelt(case.results), case.refused), case.name
        assert case.shown in (None, outcome.shown), case.name


def test_random_arithmetic_agrees_to_the_last_digit():
    tries = []
    for author in map(Author, SEEDS):
        inputs = author.inputs()
        results = [
            field(f"r{n}", "computed", formula=f'{author.formula("number", 2)} & ""') for n in range(30)
        ]
        schema = schema_from(groups(*inputs, *results))
        tries += [Try(schema, author.values(), author.known()) for _ in range(8)]

    stored = on_server(tries)

    for one, shown, kept in zip(tries, in_browser(tries), stored, strict=True):
        for key, each in one.schema.fields.items():
            assert shown.values.get(key) == kept.values.get(key), (each.spec, one.values)
    assert sum(len(str(value)) > 28 for each in stored for value in each.values.values()) > len(tries) * 5


def test_the_server_stores_what_a_random_form_shows():
    tries = []
    for author in map(Author, SEEDS):
        schema = schema_from(author.form())
        tries += [Try(schema, author.values(), author.known()) for _ in range(20)]

    pages = in_browser(tries)
    # A page sends no option that it has hidden. The values of hidden fields are the server's to drop.
    sent = [
        replace(one, values=one.values | {key: page.values.get(key) for key in page.shown})
        for one, page in zip(tries, pages, strict=True)
    ]

    for one, page, kept in zip(tries, pages, on_server(sent), strict=True):
        assert (page.shown, page.refused) == (kept.shown, kept.refused), (one.schema.groups, one.values)
        assert spelt(page.values) == spelt(kept.values), (one.schema.groups, one.values)
    # It also hides no option that the server would take.
    for one, page, kept in zip(tries, pages, on_server(tries), strict=True):
        dropped = [key for key in page.shown if page.values.get(key) != one.values.get(key)]
        assert set(dropped[:1]) <= set(kept.refused), (one.schema.groups, one.values)
    assert any(page.refused for page in pages)
    assert any(one.values != after.values for one, after in zip(tries, sent, strict=True))
