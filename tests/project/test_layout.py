"""The rules of the layout that import-linter cannot hold."""

import re
from collections import Counter
from configparser import ConfigParser

import pytest
from django.utils.module_loading import import_string

from benchmarks.process import ROOT

SETUP = ConfigParser()
SETUP.read(ROOT / "setup.cfg")
PACKAGES = SETUP["importlinter"]["root_packages"].split()
SHARED = {"formcenter", "spreadsheets"}
"""Libraries for the apps, with no front."""
FRONT = {"models", "permissions", "selectors", "actions", "api"}
DJANGOS_OWN = {
    *("__init__", "admin", "apps", "backends", "checks", "management", "middleware", "migrations"),
    *("probes", "signals", "tasks", "urls"),
}
OPEN = {
    "access.decisions",
    "forms_app.fields",
    "forms_app.formulas",
    "forms_app.schema",
    "identity.directory",
}
MOST_MODULES = 13


def modules_in(folder):
    return {each.stem for each in folder.glob("*.py")} | {
        each.parent.name for each in folder.glob("*/__init__.py")
    }


def test_all_of_an_app_but_its_front_is_closed_to_other_apps():
    closed = {name for section in SETUP.values() for name in section.get("protected_modules", "").split()}
    apps = set(PACKAGES) - SHARED - {"web"}  # nothing may import `web` at all

    behind = {f"{app}.{name}" for app in apps for name in modules_in(ROOT / app) - FRONT - DJANGOS_OWN}

    assert behind - closed == OPEN


def test_no_folder_has_much_more_than_a_dozen_modules():
    files = (file for package in [*PACKAGES, "benchmarks", "tests"] for file in (ROOT / package).rglob("*"))
    modules = (file for file in files if file.suffix in (".py", ".js") and file.stem != "__init__")
    sizes = Counter(file.parent for file in modules if file.parent.name != "migrations")

    assert {str(folder.relative_to(ROOT)) for folder, size in sizes.items() if size > MOST_MODULES} == set()


def test_the_tests_lie_as_the_code_does():
    folders = {file.parent.relative_to(ROOT / "tests") for file in ROOT.glob("tests/**/test_*.py")}
    of_the_whole = {folder for folder in folders if folder.parts[0] in ("project", "releases")}

    assert {
        str(folder)
        for folder in folders - of_the_whole
        if not any((top / folder).is_dir() for top in (ROOT, ROOT / "web/static"))
    } == set()


def test_the_files_that_the_architecture_names_are_there():
    text = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    paths = re.findall(rf"`((?:{'|'.join(PACKAGES)}|tests)/[\w/.]*)`", text)

    assert "answers/storage/ledger.py" in paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize(
    "name",
    [
        "access.decisions.require_read",
        "forms_app.fields.base.Field",
        "forms_app.fields.registry.FIELD_TYPES",
        "identity.directory.userbase.UserBase",
        "identity.signing.HmacSigner",
    ],
)
def test_what_a_released_manual_names_is_still_defined_there(name):
    module = name.rpartition(".")[0]

    assert getattr(import_string(name), "__module__", module) == module
