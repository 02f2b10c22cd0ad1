"""Access is decided in one place, and these fail when a second appears."""

import ast
import re
from pathlib import Path

import pytest
from django.apps import apps

import access

ROOT = Path(access.__file__).parent.parent
TABLE_NAMES = re.compile(
    r"(^|__)ownership($|__)|^grants($|__)|__grants|\baccess[_.](grant|ownership)\b", re.IGNORECASE
)


def product_sources():
    packages = [Path(app.path) for app in apps.get_app_configs() if Path(app.path).parent == ROOT]
    return {str(path.relative_to(ROOT)): path.read_text() for each in packages for path in each.rglob("*.py")}


def reaches_the_tables(source):
    """By any way but importing the models, which import-linter forbids."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)) | ast.Constant(value=str(name)):
                if TABLE_NAMES.search(name):
                    return True
    return False


def makes_a_permit(source):
    calls = (node.func for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    return any(ast.unparse(callee).rpartition(".")[2] == "Permit" for callee in calls)


def test_nothing_outside_access_reads_its_tables():
    readers = {name for name, source in product_sources().items() if reaches_the_tables(source)}

    assert {name.partition("/")[0] for name in readers} == {"access"}


def test_only_the_read_check_makes_a_permit():
    assert [name for name, source in product_sources().items() if makes_a_permit(source)] == [
        "access/decisions.py"
    ]


@pytest.mark.parametrize(
    "source",
    [
        "form.ownership",
        "form.grants.all()",
        "Form.objects.filter(ownership__app_key=key)",
        "forms.values('form__ownership')",
        "apps.get_model('access.Grant')",
        "cursor.execute('SELECT * FROM access_grant')",
    ],
)
def test_each_way_to_the_tables_is_noticed(source):
    assert reaches_the_tables(source)
