"""The server's evaluator and the browser's, behind one interface."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from forms_app.fields.base import is_empty
from forms_app.schema.drafts import checked_groups
from forms_app.schema.values import Known, checked_values
from forms_app.schema.versions import Schema

SCRIPT = Path(__file__).parents[2] / "js/form/logic/work_out.js"


@dataclass(frozen=True)
class Try:
    schema: Schema
    values: dict
    known: Known


@dataclass(frozen=True)
class Outcome:
    shown: list
    values: dict
    """Those that are not empty."""
    refused: list


def schema_from(groups):
    return Schema.build(1, "", "", [], checked_groups(1, groups))


def filled(values):
    return {key: value for key, value in values.items() if not is_empty(value)}


def on_server(tries):
    """It lists as shown only what a person types, since it keeps nothing of an empty result."""
    outcomes = []
    for each in tries:
        checked = checked_values(each.schema, dict.fromkeys(each.schema.fields) | each.values, each.known)
        shown = [key for key in checked.values if not each.schema.fields[key].is_fixed]
        refused = [problem.field.removeprefix("values.") for problem in checked.problems]
        outcomes.append(Outcome(shown, filled(checked.values), refused))
    return outcomes


def in_browser(tries):
    if not (node := shutil.which("node")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("The browser's evaluator needs Node, and there is none on PATH.")
    schemas = {id(each.schema): {"groups": each.schema.groups, "logic": each.schema.logic} for each in tries}
    request = json.dumps({"schemas": schemas, "tries": list(map(_as_on_a_page, tries))})
    reply = subprocess.run([node, SCRIPT], input=request.encode(), stdout=subprocess.PIPE, check=True).stdout
    return [
        Outcome(
            [key for key, _ in found["held"] if not each.schema.fields[key].is_fixed],
            filled(dict(found["held"])),
            found["failed"],
        )
        for each, found in zip(tries, json.loads(reply), strict=True)
    ]


def _as_on_a_page(one):
    fixed = {key: value for key, value in one.known.row.items() if one.schema.fields[key].read_only}
    facts = {name: fact for name, fact in one.known.facts.items() if name in one.schema.logic["facts"]}
    return {"schema": id(one.schema), "values": one.values | fixed, "facts": facts, "fixed": list(fixed)}
