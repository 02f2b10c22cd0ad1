"""The editor of a form's steps."""

from playwright.sync_api import expect

from identity.models import ClassMember, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field, groups
from tests.web.designer.steps import Design, labelled
from tests.web.fill.steps import assert_usable, press, text_of
from tests.web.pages import PHONE
from tests.web.results.steps import dialog

DAYS = field("days", "number", label="请假天数")
TEACHER = {"name": "班主任", "by": "classTeacher"}
HEAD = {"name": "年级组长", "by": "gradeHead", "if": "{days} > 3"}


def step(page, number):
    return page.get_by_role("group", name=f"第 {number} 步")


def test_a_class_teacher_builds_steps_on_her_phone_tries_them_and_is_warned(visit, school, person):
    teacher, nurse = person(Role.TEACHER, modules=[Module.CLASS_FORMS]), person(Role.TEACHER, name="示例校医")
    mine = SchoolClass.objects.create(school=school, name="一班")
    ClassMember.objects.create(school_class=mine, person=teacher.person, teaches=True)
    body = {"code": "leave", "name": "请假", "audience": ["STUDENT"], "groups": groups(DAYS)}
    uuid = ok(teacher.post("admin/forms", **body, classes=[mine.id.hex]))["formUuid"]
    page = visit(teacher, f"/admin/forms/{uuid}#settings", PHONE)
    form, summary = Design(page, teacher), page.locator(".steps-summary")

    for _ in range(3):
        press(page, "添加步骤")
    press(step(page, 2), "添加条件")
    press(dialog(page), "使用此条件")
    expect(dialog(page)).to_contain_text("请输入数字。")
    labelled(dialog(page), "值").fill("3")
    press(dialog(page), "使用此条件")
    labelled(step(page, 3), "由谁审批").select_option("assignee")
    expect(page.get_by_text("它前面必须有一个不带条件的步骤")).to_be_visible()
    press(step(page, 3), "添加审批人")
    dialog(page).get_by_role("searchbox").fill("校医")
    dialog(page).get_by_role("button", name="示例校医").dblclick()
    press(step(page, 3), "上移")
    named = {"name": "审批人", "by": {"people": [nurse.id]}}
    assert form.saved()["settings"]["steps"] == [TEACHER, named, HEAD]

    page.reload()
    expect(summary).to_have_text("班主任；再由示例校医；请假天数 > 3 时，再由年级组长")
    assert_usable(page)
    press(page.locator("#page-actions"), "预览")
    for days, way in (("2", "班主任 → 审批人"), ("4", "班主任 → 审批人 → 年级组长")):
        text_of(dialog(page).frame_locator("iframe"), "days").fill(days)
        expect(dialog(page).locator(".sample-route strong")).to_have_text(way)
    press(dialog(page), "关闭")

    review = form.start_publishing()
    expect(review).to_contain_text("一班没有年级组长，其申请将交给表单负责人。")
    review.get_by_label("通知填写人").check()
    with page.expect_request("**/publish*") as sent:
        press(review, "发布")
    assert sent.value.post_data_json["notify"] is True
    expect(page.get_by_alt_text("填写链接的二维码")).to_be_visible()


def test_a_published_forms_steps_change_only_when_applied(design, visit, person, browser_errors):
    browser_errors.allow("status of 400")
    form = design(DAYS, published=True, settings={"steps": [TEACHER, HEAD]})
    page = form.page

    form.open("请假天数", more=True)
    form.fill(字段标识="length")
    expect(page.get_by_text("正被现行的审批步骤使用")).to_be_visible()
    expect(form.review()).to_contain_text("尚未发布的题目")
    press(dialog(page), "应用")
    assert form.saved()["settings"]["steps"][1]["if"] == "{length} > 3"

    form.tab("设置")
    press(step(page, 2), "用公式")
    labelled(step(page, 2), "公式").fill("{请假天数} > {没有}")
    expect(step(page, 2).locator("mark")).to_have_text("{没有}")
    labelled(step(page, 2), "公式").fill("{请假天数} > 2 + 3")
    expect(step(page, 2).locator("mark")).to_be_hidden()
    assert form.stored()["settings"]["steps"][1]["if"] == "{length} > 3"
    form.apply()
    assert form.saved()["settings"]["steps"][1]["if"] == "{length} > 2 + 3"

    other = visit(person(Role.TEACHER, modules=[Module.FORMS]), f"/admin/forms/{form.uuid}#settings", PHONE)
    expect(other.get_by_text("才能修改审批步骤")).to_be_visible()
    expect(other.get_by_role("button", name="添加步骤")).to_be_disabled()
