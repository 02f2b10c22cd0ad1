import re
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from forms_app import markdown
from forms_app.fields.limits import MAX_MARKDOWN_LENGTH
from tests.callers import faults, ok
from tests.factories import field, groups

FILE = "0123456789abcdef" * 2


def shown(text):
    return re.sub(r'\n| rel="noopener noreferrer"', "", markdown.rendered(text, "markdown").html)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**注意：**请在**“周五”**前", "<strong>注意：</strong>请在<strong>“周五”</strong>前"),
        ("a**(b)**c 读*《论语》*吧", "a<strong>(b)</strong>c 读<em>《论语》</em>吧"),
        ("**a *(b)* c** ***d***", "<strong>a <em>(b)</em> c</strong> <em><strong>d</strong></em>"),
        ("2 ** 3 ** 4，3\\*4\\*5，___年___月", "2 ** 3 ** 4，3*4*5，___年___月"),
        ("\u3000\u3000一\n二", "\u3000\u3000一<br>二"),
        ("    # 一\n---\n`二` &amp;", "# 一<br>---<br>`二` &amp;amp;"),
        ('<b onclick="a()">x</b>', '&lt;b onclick="a()"&gt;x&lt;/b&gt;'),
        ("[a](https://a.example/?b=1&c)", '<a href="https://a.example/?b=1&amp;c">a</a>'),
        ("[a](tel:110)[b](mailto:b@a.example)", '<a href="tel:110">a</a><a href="mailto:b@a.example">b</a>'),
        (f"![图](file:{FILE})", f'<img src="/api/form/files/{FILE}" alt="图">'),
        (f"[通知](file:{FILE})", f'<a href="/api/form/files/{FILE}">通知</a>'),
        ("![图](https://a.example/b.png)", '<a href="https://a.example/b.png">图</a>'),
        ("[![图](http://a.example/b.png)](tel:110)", '<a href="tel:110">图</a>'),
    ],
)
def test_a_paragraph(text, expected):
    assert shown(text) == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    "address",
    ["javascript:a()", "data:image/png;base64,AA", "//a.example", f"/api/form/file/{FILE}", "file:///a"],
)
def test_any_other_address_stays_as_it_was_typed(address):
    text = f"[a]({address}) ![a]({address})"

    assert shown(text) == f"<p>{text}</p>"


def test_the_cleaner_holds_without_the_parser():
    unsafe = (
        f'<img src="https://a.example/api/form/files/{FILE}" onerror="a()"><a href="/logout">a</a><script>'
    )

    assert markdown.CLEANER.clean(unsafe) == '<img><a rel="noopener noreferrer">a</a>'


def test_lists_and_what_follows_one_that_is_too_deep():
    assert (
        shown("带：\n- 水\n- 帽\n\n3. 甲")
        == '<p>带：</p><ul><li>水</li><li>帽</li></ul><ol start="3"><li>甲</li></ol>'
    )
    deep = shown("- " * 2000 + "深\n\n之后")
    assert (deep.count("<ul>"), "- 深" in deep, deep.endswith("<p>之后</p>")) == (5, True, True)


def test_the_plain_words_and_the_files():
    text = markdown.rendered(
        f"**注意：**\n![图](file:{FILE})\n\n- [官网](https://a.example)\n- 3\\*4", "markdown"
    )

    assert (text.plain, text.files) == ("注意：\n官网\n3*4", {UUID(FILE): "图"})


PIECES = ["*", "**", "[", "![", "]", "](", ")", "<", ">", '"', "\\", "\n", "- ", " ", "字", "<img src=x>"]
ADDRESSES = [f"file:{FILE}", "https://a.example", "javascript:a"]


@given(st.lists(st.sampled_from([*PIECES, *ADDRESSES, *(f"]({each})" for each in ADDRESSES)]), max_size=30))
def test_any_text_loads_only_the_files_that_it_is_known_to_name(pieces):
    text = markdown.rendered("".join(pieces), "markdown")
    page = html.fragment_fromstring(text.html, create_parent=True)

    assert set(page.xpath("//@src")) <= {f"/api/form/files/{file.hex}" for file in text.files}
    assert all(each.startswith(("https://", "/api/form/files/")) for each in page.xpath("//@href"))


def test_a_filler_gets_html_and_the_todo_list_plain_words(admin, student):
    notes = [field("a", "note", help="**甲**", format="markdown"), field("b", "note", help="**乙**")]
    form = admin.publish(*notes, description="**注意：**请看", format="markdown")

    served = ok(student.get("resolve", formUuid=form))

    assert (served["description"], served["format"]) == ("**注意：**请看", "markdown")
    assert served["descriptionHtml"] == "<p><strong>注意：</strong>请看</p>"
    assert [note.get("html") for note in served["groups"][0]["fields"]] == [
        "<p><strong>甲</strong></p>",
        None,
    ]
    assert ok(student.get("todo"))["items"][0]["description"] == "注意：请看"


def test_the_format_is_versioned_with_the_description(admin, student):
    form = admin.publish(description="**星号**")
    assert "format" not in ok(admin.get(f"admin/forms/{form}/definition"))["form"]

    assert ok(admin.change(form, format="markdown"))["draftChanged"]

    assert [each["summary"] for each in ok(admin.get(f"admin/forms/{form}/diff"))["changes"]] == [
        "修改了“示例表单”的文字格式"
    ]
    assert ok(student.get("resolve", formUuid=form))["descriptionHtml"] is None
    assert ok(student.get("todo"))["items"][0]["description"] == "**星号**"
    ok(admin.post(f"admin/forms/{form}/publish"))
    formats = [ok(admin.get(f"admin/forms/{form}/versions/{each}/draft"))["format"] for each in (1, 2)]
    assert formats == ["plain", "markdown"]


def test_a_wrong_format_and_too_much_markdown_are_refused(admin):
    form = admin.publish()
    count = MAX_MARKDOWN_LENGTH // 5000
    notes = [field(f"n{index}", "note", help="[" * 5000, format="markdown") for index in range(count + 1)]

    assert list(faults(admin.change(form, format="html"))) == ["format"]
    for wrong in (field("a", "note", format="html"), field("a", format="markdown")):
        assert list(faults(admin.change(form, groups=groups(wrong)))) == ["groups[0].fields[0].format"]
    assert list(faults(admin.change(form, groups=groups(*notes)))) == [f"groups[0].fields[{count}].help"]
    ok(admin.change(form, groups=groups(*notes[:count])))
