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
