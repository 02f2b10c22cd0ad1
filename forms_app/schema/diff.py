"""Comparing a form's versions and draft, as the publish dialog shows them."""

from dataclasses import dataclass
from typing import Final, Literal

from formcenter.errors import InvalidInput, Problem
from forms_app.models import Form
from forms_app.schema.changes import Change, changes_between
from forms_app.schema.publishing import draft_schema, publishing_problems
from forms_app.schema.versions import Schema, schema_of

DRAFT: Final = "draft"
Side = int | Literal["draft"]


@dataclass(frozen=True, kw_only=True)
class Diff:
    old: Side
    new: Side
    changed: bool
    changes: list[Change]
    problems: list[Problem]


def diff_of(form: Form, old: Side | None = None, new: Side = DRAFT) -> Diff:
    old = form.version if old is None else old
    try:
        before, after = _schema(form, old), _schema(form, new)
    except InvalidInput as refusal:  # a dictionary has changed under the draft
        return Diff(old=old, new=new, changed=True, changes=[], problems=list(refusal.problems))
    changes = list(changes_between(before, after))
    problems = list(publishing_problems(form, after)) if new == DRAFT else []
    return Diff(old=old, new=new, changed=bool(changes), changes=changes, problems=problems)


def _schema(form: Form, side: Side) -> Schema:
    if side == DRAFT:
        return draft_schema(form)
    return schema_of(form, side) if side else Schema.build(0, form.name, form.description, form.audience, [])
