import io

from PIL import Image
from playwright.sync_api import expect

from tests.callers import ok
from tests.factories import field
from tests.web.designer.steps import labelled
from tests.web.fill.steps import press
from tests.web.pages import WECHAT, accessibility_faults, scrolls_sideways
from tests.web.results.steps import dialog

LOADED = "[...document.scripts].map((script) => script.src).join()"


def choose(within, label, name, content):
    with within.page.expect_file_chooser() as chooser:
        press(within, label)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def test_a_teacher_formats_her_texts_and_a_pupil_reads_them(design, visit, student):
    Image.new("RGB", (1200, 300), "teal").save(picture := io.BytesIO(), "PNG")
    form = design(field("terms", "note", label="须知"), field("a"), description="注意：每组3*4*5人")
    page, heading = form.page, form.page.locator("[data-form-parts]")
    text = heading.locator("textarea")

    text.evaluate("(box) => box.setSelectionRange(0, 3)")
    heading.get_by_role("button", name="加粗").dblclick()
    expect(form.phone.locator(".description strong")).to_have_text("注意：")
    expect(form.phone.locator(".description")).to_have_text("注意：每组3*4*5人")
    press(page, "撤销")
    expect(text).to_have_value("注意：每组3*4*5人")
    assert form.saved()["format"] == "plain"
    press(page, "重做")
    choose(heading, "图片", "假的.png", b"no picture")
    expect(page.get_by_text("不是可以显示的图片")).to_be_visible()
    choose(heading, "图片", "路线图.png", picture.getvalue())
    expect(form.phone.get_by_alt_text("路线图")).to_have_js_property("naturalWidth", 1200)

    form.open("须知")
    press(form.editor, "列表")
    page.keyboard.type("水杯\n帽子\n\n")
    press(form.editor, "加粗")
    page.keyboard.press("Control+z")
    expect(form.editor.locator("textarea")).to_have_value("- 水杯\n- 帽子\n\n")
    press(form.editor, "链接")
    labelled(dialog(page), "网址、邮箱或电话号码").fill("www.school.example")
    labelled(dialog(page), "显示的文字").fill("学校官网")
    press(dialog(page), "添加")
    choose(form.editor, "文件", "安全_须知[1].pdf", b"terms")
    expect(form.phone.get_by_role("link", name="安全_须知[1].pdf")).to_be_visible()
    assert accessibility_faults(page) == []
    form.publish()

    phone = visit(student, "/f/survey", WECHAT)
    expect(phone.get_by_alt_text("路线图")).to_have_js_property("naturalWidth", 1200)
    expect(phone.locator(".fc-note-field li")).to_have_text(["水杯", "帽子"])
    expect(phone.get_by_role("link", name="学校官网")).to_have_attribute("href", "https://www.school.example")
    assert (scrolls_sideways(phone), accessibility_faults(phone)) == (False, [])
    with phone.expect_download() as download:
        phone.get_by_role("link", name="安全_须知[1].pdf").tap()
    assert download.value.path().read_bytes() == b"terms"

    phone.goto(f"/a/{student.answer(form.uuid, a='好')}")
    expect(phone.locator(".fc-terms li")).to_have_text(["水杯", "帽子"])


def test_only_a_form_with_markdown_loads_its_script_even_if_it_gets_it_late(admin, visit, student):
    uuid = admin.publish(code="survey", description="**注意**")
    page = visit(student, "/f/survey", WECHAT)
    expect(page.locator(".description")).to_have_text("**注意**")
    assert "markdown" not in page.evaluate(LOADED)
    stale = student.client.get("/f/survey").content
    page.route("**/f/survey", lambda route: route.fulfill(body=stale, content_type="text/html"))

    ok(admin.change(uuid, format="markdown"))
    ok(admin.post(f"admin/forms/{uuid}/publish"))
    page.reload()

    expect(page.locator(".description strong")).to_have_text("注意")
