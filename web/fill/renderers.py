"""The scripts that a form needs: for its field types, its formulas and its markdown."""

import re
from functools import lru_cache

from formcenter.assets.files import StaticFiles, load
from formcenter.assets.sources import with_imports
from forms_app.schema.versions import Schema

ALL_RENDERERS = "web/form/fields/index.js"
TABLE_PASTE = "web/form/tables/paste.js"
FORMULAS = "web/form/logic/formulas.js"
FUNCTIONS = "web/form/logic/functions.js"
MARKDOWN = "web/form/markdown/text.js"
REGISTERED = re.compile(r"^register\(\{(.*?)\}\);", re.MULTILINE | re.DOTALL)


def renderers_of(schema: Schema) -> tuple[str, ...]:
    modules = modules_by_type(load())
    needed = {modules.get(name, ALL_RENDERERS) for name in schema.field_types}
    if any(field.is_fixed or field.logic.check or field.logic.options for field in schema.fields.values()):
        needed.add(FORMULAS)
    if schema.logic["formulas"]:
        needed.add(FUNCTIONS)
    if schema.has_markdown:
        needed.add(MARKDOWN)
    return tuple(sorted(needed))


@lru_cache(maxsize=1)
def modules_by_type(files: StaticFiles) -> dict[str, str]:
    """Read from the line `register({ type, other: renderer });` that ends each module."""
    return {
        entry.partition(":")[0].strip(): module
        for module in with_imports(files.sources, [ALL_RENDERERS])
        for entries in REGISTERED.findall(files.sources[module].decode())
        for entry in entries.split(",")
    }
