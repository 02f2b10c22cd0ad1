import gzip
import re

import pytest
from django.templatetags.static import static
from django.test import Client

from formcenter.assets.files import StaticFiles, load, static_reply
from formcenter.assets.sources import joined, with_imports, without_comments

SCRIPT = "web/form/form.js"


def test_a_file_is_compressed_once_and_cached_for_good():
    reply = Client().get(static(SCRIPT), headers={"Accept-Encoding": "gzip, br"})

    assert b"export function renderForm" in gzip.decompress(reply.content)
    assert reply["Content-Type"] == "text/javascript; charset=utf-8"
    assert reply["Cache-Control"] == "public, max-age=31536000, immutable"
    assert (reply["Content-Encoding"], reply["Vary"]) == ("gzip", "Accept-Encoding")
    assert not reply.cookies
    assert static_reply(static(SCRIPT), "gzip").body is static_reply(static(SCRIPT), "br, gzip").body


@pytest.mark.parametrize(
    ("accepted", "encoding"),
    [("", None), ("br", None), ("gzip;q=0", None), ("gzip; q=0.0, br", None), ("br, GZIP;q=0.05", "gzip")],
)
def test_only_a_client_that_accepts_gzip_gets_it(accepted, encoding):
    reply = static_reply(static(SCRIPT), accepted)

    assert reply.headers.get("Content-Encoding") == encoding
    assert reply.headers["Content-Length"] == str(len(reply.body))


def test_a_picture_goes_as_it_is():
    reply = static_reply(static("web/guide/fill.webp"), "gzip")

    assert (reply.headers["Content-Type"], reply.body[:4]) == ("image/webp", b"RIFF")


@pytest.mark.parametrize(
    "path", [f"/static/{'0' * 12}/{SCRIPT}", f"/static/{SCRIPT}", "/static/../setup.cfg"]
)
def test_another_releases_address_is_not_found_and_that_is_not_cached(path):
    reply = Client().get(path)

    assert (reply.status_code, reply["Cache-Control"]) == (404, "no-store")


def test_a_change_renames_its_whole_folder_and_no_other():
    sources = {"web/a.js": b"1", "web/lib/b.js": b"2", "admin/c.js": b"3"}
    old, new = StaticFiles(sources), StaticFiles(sources | {"web/lib/b.js": b"4"})

    assert old.by_url.keys() & new.by_url.keys() == {old.url("admin/c.js")}
    assert StaticFiles(dict(reversed(sources.items()))).by_url.keys() == old.by_url.keys()


def test_modules_come_after_what_they_import():
    sources = {
        "a/main.js": b'import {\n  b,\n} from "../b.js";\nimport "./c.js";\n// import "./gone.js";',
        "b.js": b'export { d } from "./d.js";\nexport const from = "./gone.js";',
        "a/c.js": b'import * as main from "./main.js";',
        "d.js": b"",
    }

    assert with_imports(sources, ["a/main.js", "b.js"]) == ["d.js", "b.js", "a/c.js", "a/main.js"]


def test_a_script_is_served_without_its_lines_of_comment_and_keeps_its_line_numbers():
    code = b'get("http://a/*"); // stays\n/* one */ run(); /* two */\n'

    assert (
        without_comments(b"// a\n" + code + b"  /**\n   * b/c\n   */\nend();")
        == b"\n" + code + b"\n\n\nend();"
    )
    assert b"/**" not in load().sources[SCRIPT]


def test_a_stylesheet_holds_those_that_it_imports():
    sources = {"a/a.css": b'@import "../b.css";\na {}', "b.css": b'@import "c.css";\nb {}', "c.css": b"c {}"}

    assert joined(sources, "a/a.css") == b"c {}\nb {}\na {}"


def test_our_stylesheets_name_no_file_as_joining_would_move_its_address():
    sheets = {name: text for name, text in load().sources.items() if re.fullmatch(r"web/.*\.css", name)}

    assert sheets
    assert [name for name, text in sheets.items() if re.search(rb'@import|url\((?!"data:)', text)] == []
