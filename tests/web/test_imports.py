"""Which browser code may use which. import-linter does the same for Python."""

import posixpath
import re
from pathlib import Path, PurePosixPath

import pytest

import web

PACKAGE = Path(web.__file__).parent
STATIC = PACKAGE / "static" / "web"
FILES = {
    PurePosixPath(file.relative_to(STATIC).as_posix()): file.read_text("utf-8")
    for file in STATIC.rglob("*")
    if file.is_file() and file.suffix in (".js", ".css", ".svg")
}
LIBRARIES = ("lib", "form")
"""Each may use those before it. Every other folder holds pages."""
CONSOLE = PurePosixPath("lib/console")
"""Needs a newer browser than the filling pages may."""
PAGES = {file.parent for file in FILES if file.name == "main.js"}

IMPORT = re.compile(
    r"""^\s*(?:import|export)\b[^;"'`(=]*?(?:\bfrom|(?<=import))\s*["']([^"']+)"""
    r"""|\bimport\s*\(\s*["'`]?([^"'`)]+)"""
    r"""|@import\s*["']([^"']+)"""
    r"""|\burl\(\s*(?!["']?data:)["']?([^"')]+)""",
    re.MULTILINE,
)


def imports_in(source, suffix):
    found = IMPORT.findall(source)
    # In a script, url() is an ordinary call.
    return [name for names in found for name in (names if suffix == ".css" else names[:2]) if name]


def may_use(file, target):
    folder, used = file.parts[0], target.parts[0]
    if CONSOLE in target.parents and CONSOLE not in file.parents and folder in (*LIBRARIES, "fill", "login"):
        return False
    if folder == used:
        # A folder with several pages, such as results/, keeps what they share outside each of them.
        return all(page in file.parents for page in PAGES if page in target.parents)
    if folder in LIBRARIES:
        return used in LIBRARIES[: LIBRARIES.index(folder)]
    return used in LIBRARIES


def faults(file, source):
    """The imports that break the rule. So does one that names no file, or one that is computed."""
    for name in imports_in(source, file.suffix):
        target = PurePosixPath(posixpath.normpath(file.parent / name))
        if target not in FILES or not may_use(file, target):
            yield f"{file}: {name}"


def test_a_page_imports_only_its_own_code_and_the_libraries():
    assert [fault for file, source in FILES.items() for fault in faults(file, source)] == []


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("dictionaries/a.js", 'import { merge } from "../designer/draft/merge.js";'),
        ("dictionaries/a.js", "import {\n  merge,\n} from '../lib/../designer/draft/merge.js';"),
        ("dictionaries/a.js", 'import "../designer/main.js";'),
        ("dictionaries/a.js", 'export * from "/static/web/designer/main.js";'),
        ("dictionaries/a.js", 'export const load = () => import("../designer/main.js");'),
        ("dictionaries/a.js", "await import(`../${folder}/main.js`);"),
        ("dictionaries/a.js", "await import(path);"),
        ("dictionaries/a.js", 'import { gone } from "../lib/gone.js";'),
        ("dictionaries/a.css", '@import "../designer/designer.css";'),
        ("dictionaries/a.css", "@import url(../designer/designer.css);"),
        ("results/report/a.js", 'import { restore } from "../answers/actions.js";'),
        ("results/a.js", 'import { restore } from "./answers/actions.js";'),
        ("fill/a.js", 'import { admin } from "../lib/console/context.js";'),
        ("form/a.js", 'import { admin } from "../lib/console/context.js";'),
        ("lib/a.js", 'import { admin } from "./console/context.js";'),
        ("lib/console/a.js", 'import { me } from "../../fill/layout.js";'),
        ("lib/a.js", 'import { own } from "../form/values.js";'),
    ],
)
def test_each_way_to_break_the_rule_is_found(file, source):
    assert len(list(faults(PurePosixPath(file), source))) == 1


def views_and_templates():
    """The source of each top-level class or function, and of each template."""
    for file in PACKAGE.rglob("*.py"):
        yield from re.split(r"\n(?=class |def )", file.read_text("utf-8"))
    for file in PACKAGE.rglob("*.html"):
        yield file.read_text("utf-8")


def test_a_view_or_template_loads_the_files_of_one_page_folder():
    loaded = [
        set(map(PurePosixPath, re.findall(r"""["']web/([\w/]+\.(?:js|css))["']""", source)))
        for source in views_and_templates()
    ]
    folders = [{file.parts[0] for file in files} - set(LIBRARIES) for files in loaded]

    assert {"designer"} in folders
    assert [each for each in folders if len(each) > 1] == []
    assert set().union(*loaded) - FILES.keys() == set()
