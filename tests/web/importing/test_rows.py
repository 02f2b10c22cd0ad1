"""People, answers and dictionary items, from the file to the result."""

from playwright.sync_api import expect

from identity.models import Membership, Person
from imports.actions import jobs
from imports.models import Import, State
from tests.callers import ok
from tests.factories import field
from tests.imports.sheets import uploaded, workbook
from tests.web.fill.steps import press
from tests.web.importing.steps import choose, downloaded, figures
from tests.web.pages import PHONE, accessibility_faults, scrolls_sideways

PUPILS = [
    ["七年级学生名单"],
    ["学号", "叫什么", "身份", "班级", "座位"],
    [20260001, "示例甲", "学生", "七年级1班", 1],
    [20260002, "示例乙", "学生", "七年级1班", 2],
    [20260003, "示例丙", "校友", "七年级2班", 3],
]


def test_people_are_matched_checked_and_imported_and_get_their_passwords_again(visit, admin):
    page = visit(admin, "/admin/identity/membership/")
    page.get_by_role("link", name="从表格导入").click()
    assert "姓名" in downloaded(page, "下载模板")[1][0]
    assert accessibility_faults(page) == []

    choose(page, workbook(PUPILS))
    expect(page.get_by_text("有 2 列不会导入")).to_be_visible()
    page.get_by_label("B 叫什么").focus()
    page.get_by_label("B 叫什么").select_option("name")
    expect(page.get_by_text("有 1 列不会导入")).to_be_visible()
    expect(page.get_by_label("B 叫什么")).to_be_focused()
    assert accessibility_faults(page) == []

    press(page, "检查数据")
    expect(figures(page)).to_have_text(["3", "2", "0", "1"])
    expect(page.get_by_role("heading", name="名单.xlsx")).to_be_focused()
    expect(page.locator("tbody td")).to_contain_text(["5", "C身份", "校友"])
    assert "校友" in downloaded(page, "下载标出问题的表格")[1][-1][-1]
    assert not Membership.objects.filter(number="20260001").exists()
    assert accessibility_faults(page) == []

    press(page, "跳过有问题的行，导入其余 2 行")
    expect(figures(page)).to_have_text(["2", "0", "0", "1"])
    assert accessibility_faults(page) == []
    name, (_header, first, _second) = downloaded(page, "下载初始密码")
    assert "初始密码" in name
    assert Person.objects.get(name=first[1]).check_password(first[3])
    page.reload()
    expect(page.get_by_text("导入完成")).to_be_visible()
    assert downloaded(page, "下载初始密码")[1][1] == first


def test_progress_survives_a_reload_and_a_lost_connection(visit, admin, monkeypatch, browser_errors):
    work = jobs.run_imports
    monkeypatch.setattr(jobs, "run_imports", lambda: None)  # a worker that has yet to get to it
    form = admin.publish(field("height", "number", label="Height"), name="Check-up")
    page = visit(admin, f"/admin/data?form={form}", language="en")
    page.locator("#page-actions").get_by_role("link", name="Import").click()
    choose(page, b"Height\n150\n151\n152", "heights.csv")
    press(page, "Check the rows")
    expect(page.get_by_text("0 of 3 rows")).to_be_visible()

    Import.objects.update(progress=2)
    page.reload()
    expect(page.get_by_text("2 of 3 rows")).to_be_visible()
    browser_errors.allow("ERR_INTERNET_DISCONNECTED")
    page.context.set_offline(True)
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    work()
    press(page, "Import 3 rows")
    expect(page.get_by_text("Checking the rows…")).to_be_visible()
    page.get_by_role("navigation", name="Console").get_by_role("link", name="Import").click()
    expect(page.get_by_role("link", name="heights.csv")).to_be_visible()
    assert accessibility_faults(page) == []
    work()
    page.get_by_role("link", name="heights.csv").click()

    expect(page.get_by_role("link", name="See the answers")).to_have_attribute(
        "href", f"/admin/data?form={form}"
    )
    assert [row["values"]["height"] for row in admin.rows(form)] == [150, 151, 152]


def test_an_import_that_failed_can_be_tried_again_and_a_running_one_stopped(visit, admin, monkeypatch):
    monkeypatch.setattr(jobs, "run_imports", lambda: None)
    job = uploaded(admin, "dictionary", "名称\n围棋", "clubs")
    Import.objects.update(state=State.FAILED, failure="磁盘已满")
    page = visit(admin, f"/admin/import?id={job['id']}")
    expect(page.get_by_text("磁盘已满")).to_be_visible()

    press(page, "重试")
    press(page, "停止导入")
    press(page.get_by_role("dialog"), "停止导入")

    expect(page.get_by_label("选择文件，或拖放到这里")).to_be_attached()
    assert ok(admin.get("admin/imports")) == []


def test_a_stop_does_not_overtake_a_poll_that_is_on_its_way(visit, admin, monkeypatch):
    monkeypatch.setattr(jobs, "run_imports", lambda: None)
    job = uploaded(admin, "dictionary", "名称\n围棋", "clubs")
    Import.objects.update(state=State.WRITING)
    page = visit(admin, f"/admin/import?id={job['id']}")
    expect(page.get_by_role("progressbar")).to_be_visible()
    held = []

    def hold_a_poll(route):
        if route.request.method == "GET":
            held.append(route)
        else:
            route.continue_()

    page.route(lambda url: f"/imports/{job['id']}" in url, hold_a_poll)
    page.wait_for_event("request")

    press(page, "停止导入")
    press(page.get_by_role("dialog"), "停止导入")
    page.wait_for_timeout(300)
    assert len(ok(admin.get("admin/imports"))) == 1

    held[0].continue_()
    expect(page.get_by_label("选择文件，或拖放到这里")).to_be_attached()
    assert ok(admin.get("admin/imports")) == []


def test_a_new_dictionary_on_a_phone_after_a_file_that_is_refused(visit, admin, browser_errors):
    browser_errors.allow("status of 400")
    page = visit(admin, "/admin/dicts", PHONE)
    page.get_by_role("link", name="从表格导入").click()
    page.get_by_label("代号").fill("clubs")
    page.keyboard.press("Enter")
    choose(page, b"PK\x03\x04 broken")
    expect(page.get_by_role("alert")).to_contain_text("Excel")

    choose(page, workbook([["名称", "名称"], ["<b>围棋</b>", "go"]]))
    expect(page.get_by_role("button", name="检查数据")).to_be_disabled()
    assert not scrolls_sideways(page)
    page.get_by_label("B 名称").select_option("value")
    press(page, "检查数据")
    press(page, "导入 1 行")

    expect(page.get_by_text("导入完成")).to_be_visible()
    assert ok(admin.get("admin/dicts/clubs"))["items"] == [{"value": "go", "label": "<b>围棋</b>"}]


def test_only_what_one_may_import_is_offered_and_a_stale_link_says_so(visit, teacher, browser_errors):
    browser_errors.allow("status of 404")
    page = visit(teacher, "/admin/import?kind=people")
    expect(page.locator(".tile strong")).to_have_text(["答卷", "更正答卷", "预填信息"])

    page.goto(f"/admin/import?id={'0' * 32}")
    expect(page.get_by_role("link", name="重新开始")).to_be_visible()
