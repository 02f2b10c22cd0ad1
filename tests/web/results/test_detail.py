import io
from zipfile import ZipFile

from playwright.sync_api import expect

from identity.models import AuditEntry
from tests.answers.wire import act, detail, picture
from tests.callers import ok
from tests.factories import field, options
from tests.web.fill.every_type import FIELDS, MARKUP
from tests.web.fill.steps import assert_usable, box, lose_the_reply, press, text_of
from tests.web.results.steps import dialog, downloaded, expect_column, first_sheet, open_answer, rows

# For each type: a value, and how the table shows it.
SHOWN = {
    "text": (MARKUP, MARKUP),
    "textarea": ("一\n二", "一 二"),
    "number": (0, "0 cm"),
    "date": ("2026-09-01", "2026-09-01"),
    "datetime": ("2026-09-01T07:30", "2026-09-01 07:30"),
    "time": ("07:30", "07:30"),
    "select": ("a", "选项a"),
    "radio": ("b", "选项b"),
    "multiselect": (["c", "a"], "选项a选项c"),
    "switch": (False, "否"),
    "rating": (4, "4 / 5"),
    "phone": ("13800000000", "13800000000"),
    "email": ("a@example.org", "a@example.org"),
    "idcard": ("11010519491231002X", "11010519491231002X"),
    "cascade": (["east", "e1"], "东区 / 一号楼"),
    "matrix": ({"r": "a", "s": "c"}, "选项r: 选项a · 选项s: 选项c"),
    "ranking": (["c", "a"], "选项c > 选项a"),
    "table": ([{"item": "笔", "count": 2}, {"item": "纸"}], "2 行"),
    "computed": (f"{MARKUP}a", f"{MARKUP}a"),
}


def test_every_type_shows_in_the_table_the_detail_and_the_report(visit, admin, teacher):
    shown = SHOWN | {
        "upload": ([admin.upload("说明.txt", b"hello")], "说明.txt"),
        "image": ([admin.upload("照片.png", picture())], "照片.png"),
        "signature": ([admin.upload("签名.png", picture())], "已签名"),
        "person": ([teacher.id], "示例教师"),
    }
    asked = [spec | {"searchable": True} for spec in FIELDS if spec["type"] != "note"]
    form = admin.publish(FIELDS[0], *asked)
    values = {key: value for key, (value, _) in shown.items()}
    answer = admin.answer(form, **values)
    page = visit(admin, f"/admin/data?form={form}")
    press(page, "显示列")
    press(page, "全选")
    press(page, "确定")
    expect(page.get_by_role("columnheader", name="person")).to_be_attached()
    expect(page.get_by_role("columnheader", name="note")).to_have_count(0)
    for spec in asked:
        expect_column(page, spec["label"], [shown[spec["key"]][1]])

    panel = open_answer(page)
    expect(box(panel, "image").locator("img")).to_have_js_property("naturalWidth", 4)
    expect(box(panel, "note")).to_contain_text("请先阅读")
    expect(box(panel, "table")).to_contain_text("笔")
    assert_usable(page)
    press(panel, "编辑")
    press(page, "保存")
    expect(page.locator(".fc-toast")).to_have_text("内容没有改动。")
    expect(panel.locator(".history > li")).to_have_count(1)
    press(panel, "编辑")
    text_of(dialog(page), "number").fill("1")
    press(page, "保存")
    expect(page.locator(".change")).to_have_text(["number0 cm改为1 cm"])
    assert detail(admin, answer)["values"] == values | {"number": 1}

    for key in ("select", "multiselect", "switch", "rating", "cascade", "matrix", "ranking", "person"):
        page.goto(f"/admin/stats?form={form}")
        page.get_by_role("region", name=key, exact=True).get_by_role("link").first.click()
        expect(page.locator(".chip")).to_contain_text(key)
        expect(rows(page)).to_have_count(1)


def test_an_answer_is_edited_in_its_own_version_and_never_over_a_colleagues_change(
    visit, browser_errors, admin, survey
):
    answer = admin.answer(survey, name="Ann", club="c")
    admin.answer(survey, name="Bo")
    admin.republish(survey, field("club", "select", label="社团", options=options("a")))
    page = visit(admin, f"/admin/data?form={survey}")
    panel = open_answer(page)
    press(panel, "下一份")
    expect(box(panel, "club")).to_contain_text("选项c")

    press(panel, "编辑")
    text_of(dialog(page), "name").fill("Anna")
    page.keyboard.press("Escape")
    press(page, "继续编辑")
    expect(text_of(dialog(page), "name")).to_have_value("Anna")
    ok(act(admin, "edit", answer, values={"name": "Anne", "club": "b"}))
    browser_errors.allow("status of 409")
    press(page, "保存")
    expect(dialog(page).get_by_role("alert").first).to_contain_text("刚被其他人修改过")
    press(page, "取消")
    expect(page.locator(".change")).to_have_text(["姓名Ann改为Anne", "社团选项c改为选项b"])

    page.keyboard.press("Escape")
    expect(rows(page).last.get_by_role("link")).to_be_focused()
    page.keyboard.press("Enter")
    page.emulate_media(media="print")
    expect(box(panel, "name")).to_contain_text("Anne")
    expect(page.locator(".answers")).to_be_hidden()


def test_an_edit_changes_only_what_was_typed_and_goes_on_after_a_lost_reply(visit, browser_errors, admin):
    form = admin.publish(field("name"), field("card", "idcard", sensitive=False))
    answer = admin.answer(form, name="Ann", card="11010519491231002x")
    browser_errors.allow("ERR_FAILED", "status of 409")
    page = visit(admin, f"/admin/data?form={form}")
    press(open_answer(page), "编辑")

    text_of(dialog(page), "name").fill("Anna")
    page.route("**/data/edit?*", lose_the_reply, times=1)
    press(page, "保存")
    expect(dialog(page).get_by_role("alert").first).to_contain_text("无法连接")
    text_of(dialog(page), "name").fill("Annie")
    press(page, "保存")

    expect(page.locator(".change")).to_have_text(["nameAnna改为Annie", "nameAnn改为Anna"])
    assert detail(admin, answer)["values"] == {"name": "Annie", "card": "11010519491231002x"}


def test_an_answer_about_a_pupil_who_has_left_says_why_it_cannot_be_edited(visit, admin, student):
    form = admin.publish(settings={"allowEdit": True})
    answer = ok(admin.submit(form, {}, subjectId=student.id))["answerId"]
    student.person.memberships.all().delete()

    panel = open_answer(visit(admin, f"/admin/data?form={form}"))

    expect(panel).to_contain_text("所涉及的人已离校")
    expect(panel.get_by_role("button", name="设置状态")).to_be_visible()
    expect(panel.get_by_role("button", name="编辑")).to_have_count(0)

    own = visit(admin, f"/a/{answer}")

    expect(own.get_by_text("所涉及的人已离校")).to_be_visible()
    expect(own.get_by_role("button", name="撤回")).to_be_visible()
    expect(own.get_by_role("button", name="修改答卷")).to_have_count(0)


def test_the_focus_stays_on_an_answer_when_the_table_is_drawn_after_its_panel_closes(visit, admin):
    form = admin.publish(field("name"))
    answer = admin.answer(form, name="Ann")
    page = visit(admin, f"/admin/data?form={form}")
    expect_column(page, "name", ["Ann"])
    ok(act(admin, "edit", answer, values={"name": "Anne"}))
    held = []
    page.route("**/data/list*", lambda route: held.append(route))
    press(page, "刷新")
    open_answer(page)
    page.keyboard.press("Escape")
    expect(rows(page).get_by_role("link")).to_be_focused()

    held[0].continue_()

    expect_column(page, "name", ["Anne"])
    expect(rows(page).get_by_role("link")).to_be_focused()


def test_sensitive_values_stay_masked_until_asked_for_and_a_mask_is_never_saved(visit, admin):
    form = admin.publish(
        field("name"), field("needs", "multiselect", options=options("a", "b"), sensitive=True)
    )
    answer = admin.answer(form, name="Ann")
    ok(act(admin, "edit", answer, values={"name": "Ann", "needs": ["b"]}))
    ok(act(admin, "edit", answer, values={"name": "Ann", "needs": ["a"]}))
    page = visit(admin, f"/admin/data?form={form}")
    expect_column(page, "needs", ["****"])

    panel = open_answer(page)
    expect(box(panel, "needs")).to_contain_text("****")
    press(panel, "编辑")
    expect(dialog(page)).to_contain_text("记入操作日志")
    press(page, "取消")
    expect(page.get_by_role("dialog")).to_have_count(1)
    assert not AuditEntry.objects.filter(action="sensitive.revealed").exists()
    press(panel, "编辑")
    press(page, "显示并编辑")
    text_of(dialog(page), "name").fill("Anna")
    press(page, "保存")
    expect(page.locator(".change")).to_have_text(
        ["nameAnn改为Anna", "needs已修改（内容已打码）", "needs未填写改为****"]
    )
    page.keyboard.press("Escape")
    revealed = ok(admin.get("admin/data/detail", answerId=answer, reveal="true"))
    assert revealed["values"] == {"name": "Anna", "needs": ["a"]}

    press(page, "显示敏感信息")
    press(dialog(page), "显示")
    expect_column(page, "needs", ["选项a"])
    page.reload()
    expect_column(page, "needs", ["****"])

    press(page, "导出")
    assert "****" in first_sheet(downloaded(page, "下载"))[1]
    press(page, "导出")
    dialog(page).get_by_label("导出完整的敏感信息").check()
    assert "选项a" in first_sheet(downloaded(page, "下载"))[1]


def test_attachments_are_exported_under_chosen_names_and_a_refusal_is_shown(visit, browser_errors, admin):
    form = admin.publish(field("team", label="班级"), field("photo", "image", label="证件照"))
    admin.answer(form, team="一班", photo=[admin.upload("a.png", picture())])
    page = visit(admin, f"/admin/data?form={form}")

    press(page, "导出")
    press(page, "Excel 和附件（zip）")
    dialog(page).get_by_label("文件夹", exact=True).select_option(label="班级")
    assert_usable(page)
    archive = ZipFile(io.BytesIO(downloaded(page, "下载")))
    assert archive.read("一班/示例管理员-证件照.png") == picture()

    press(page, "导出")
    press(page, "CSV")
    press(page, "全不选")
    dialog(page).get_by_role("checkbox", name="班级", exact=True).check()
    assert downloaded(page, "下载").decode("utf-8-sig").split() == ["班级", "一班"]

    press(page, "导出")
    expect(dialog(page)).to_be_visible()
    ok(admin.call("DELETE", f"admin/forms/{form}"))
    browser_errors.allow("status of 404")
    press(page, "下载")
    expect(dialog(page).get_by_role("alert")).to_contain_text("表单不存在")


def test_edit_looks_off_while_the_saved_answer_loads_and_works_before_the_table_has(visit, admin, survey):
    admin.answer(survey, name="Ann")
    page = visit(admin, f"/admin/data?form={survey}")
    panel = open_answer(page)
    press(panel, "编辑")
    text_of(dialog(page), "name").fill("Anna")
    tables, details = [], []
    page.route("**/data/list*", lambda route: tables.append(route))
    page.route("**/data/detail*", lambda route: details.append(route))

    with page.expect_response("**/data/log*"):
        press(page, "保存")
    expect(panel.get_by_role("button", name="编辑")).to_be_disabled()
    details[0].continue_()

    press(panel, "编辑")
    expect(text_of(dialog(page), "name")).to_have_value("Anna")
    tables[0].continue_()
