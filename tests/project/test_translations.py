import re
import runpy
import subprocess
import sys

import polib
import pytest

from benchmarks.process import ROOT

SCRIPT = ROOT / "scripts" / "messages"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


def test_every_message_has_chinese_and_no_catalogue_is_stale():
    listed = subprocess.run([sys.executable, SCRIPT, "--check"], capture_output=True, text=True)

    assert (listed.returncode, listed.stdout) == (0, ""), listed.stdout + listed.stderr


def chinese_texts():
    """Pairs of where a text is and the text: translations, presets, templates and the README."""
    for path in (ROOT / "formcenter" / "locale").rglob("*.po"):
        for entry in polib.pofile(path):
            yield (entry.msgctxt, entry.msgid), entry.msgstr or entry.msgstr_plural[0]
    for pattern in ("forms_app/presets/*.json", "*/templates/**/*.html", "web/demo/*.py", "README.zh-CN.md"):
        yield from ((path.name, path.read_text()) for path in ROOT.glob(pattern))


def test_the_reader_is_addressed_in_one_way():
    assert [where for where, text in chinese_texts() if "您" in text] == []


def test_words_that_no_teacher_uses_stay_where_programs_read_them():
    found = {where for where, text in chinese_texts() if re.search("填写对象|数据范围|编码", text)}

    headings = {("column", f"Filled in for{each}") for each in ("", ": ID", ": class", ": grade", ": number")}
    assert found == headings | {(None, "This answer is outside your data scope")}


@pytest.mark.parametrize(
    ("name", "source", "found"),
    [
        ("a.py", 'x = _("One " "two") % gettext_lazy("Three")', [(None, "One two"), (None, "Three")]),
        (
            "a.py",
            'pgettext_lazy("verb", "Open"); ngettext("Row", "Rows", n)',
            [("verb", "Open"), (None, "Row")],
        ),
        ("a.html", '<p>\n    {% translate "Open" context "verb" %}\n  </p>', [("verb", "Open")]),
        (
            "a.html",
            "{% blocktranslate trimmed %}\n Hi,\n {{ a }}{% endblocktranslate %}",
            [(None, "Hi, %(a)s")],
        ),
        ("a.js", 'f(`${gettext("One")}`, gettext("Two", { a: g(1, "x") }))', [(None, "One"), (None, "Two")]),
        ("a.js", 'gettext("One %(a)s", { a: gettext("Two") })', [(None, "One %(a)s"), (None, "Two")]),
        (
            "a.js",
            'pgettext("verb", "Open", { a }); ngettext("Row", "Rows", n)',
            [("verb", "Open"), (None, "Row")],
        ),
    ],
)
def test_messages_are_found_however_they_are_written(script, tmp_path, name, source, found):
    (tmp_path / name).write_text(source)

    assert {key[1:] for key, _ in script["messages_in"](tmp_path / name)} == set(found)


def test_each_kind_of_fault_is_listed(script):
    catalogue = polib.POFile()
    catalogue.append(polib.POEntry(msgid="Nobody says %(this)s", msgstr="没人这么说"))

    listed = "\n".join(script["faults_of"]({ROOT / "elsewhere" / "django.po": catalogue}))

    assert "django.mo: out of date" in listed
    assert "unused: 'Nobody says %(this)s'" in listed
    assert "placeholders differ: 'Nobody says %(this)s'" in listed
    assert "no Chinese: 'You may not do this.'" in listed
