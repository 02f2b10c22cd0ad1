"""Short ways to write a draft and read what became of it."""

import re

from forms_app.schema.versions import Schema
from tests.callers import ok
from tests.factories import field, groups

FIRST = "groups[0].fields[0]"
MADE_CODE = re.compile("[2-9b-z]{6}")


def create(caller, *fields, school=None, **form):
    where = "" if school is None else f"?schId={school}"
    body = {"code": "demo", "name": "示例表单", "audience": ["STUDENT"]}
    return caller.post(f"admin/forms{where}", **body | {"groups": groups(*fields or [field("note")])} | form)


def draft(caller, *fields, **form):
    return ok(create(caller, *fields, **form))["formUuid"]


def first_field(schema):
    return schema["groups"][0]["fields"][0]


def schema_with(*fields):
    return Schema.build(1, "示例表单", "", ["STUDENT"], groups(*fields))


def condition(key, op, *value):
    return {"all": [{"field": key, "op": op} | ({"value": value[0]} if value else {})]}
