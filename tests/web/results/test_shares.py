"""Someone with only shares is offered what each share allows, and nothing that would be refused."""

from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.answers.wire import act, picture
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import seat
from tests.web.fill.steps import assert_usable, box, press
from tests.web.pages import PHONE
from tests.web.results.steps import card, expect_column, open_answer, open_tab, rows, tabs


def shared(holder, access):
    return [{"userId": holder.id, "access": access}]


def test_a_colleague_reads_one_form_and_only_counts_another(visit, admin, person, student):
    colleague = person(Role.TEACHER)
    seat("1班", student, person(Role.STUDENT, name="示例乙"))
    for name, access in (("体检", "read"), ("视力", "count")):
        asked = field("needs", sensitive=True)
        form = admin.publish(
            asked,
            name=name,
            audience=["STUDENT"],
            settings={"oncePer": "subject"},
            shares=shared(colleague, access),
        )
        student.answer(form, needs="过敏")
    admin.publish(name="别人的")
    page = visit(colleague, "/admin/data", PHONE)
    expect(page.locator(".row-title")).to_have_text(["视力", "体检"])

    page.get_by_role("link", name="体检", exact=True).click()
    expect(tabs(page)).to_have_text(["进度", "答卷", "报告", "交叉表"])
    open_tab(page, "答卷")
    expect_column(page, "班级", ["1班"])
    expect(page.locator("#page-actions .btn")).to_have_text(["刷新", "打印全部", "导出"])
    page.get_by_label("选择本页全部").check()
    expect(page.locator(".selection").get_by_role("button")).to_have_text(["打印"])
    for name in ("回收站", "显示敏感信息"):
        expect(page.get_by_role("button", name=name)).to_have_count(0)
    panel = open_answer(page)
    expect(box(panel, "needs")).to_contain_text("****")
    expect(panel.get_by_role("button")).to_have_text(["打印", "×"])
    page.keyboard.press("Escape")
    open_tab(page, "进度")
    expect(card(page, "未填写").get_by_role("listitem")).to_have_text(["示例乙"])
    expect(page.get_by_role("button", name="提醒未填写的人")).to_have_count(0)

    page.goto(f"/admin/data?form={form}")
    expect(page.locator(".figure strong").first).to_have_text("1")
    expect(tabs(page)).to_have_text(["进度", "报告", "交叉表"])
    expect(page.locator("a.figure")).to_have_count(0)
    open_tab(page, "进度")
    expect(card(page, "各班进度").get_by_role("listitem")).to_have_text(["1班1 / 250%"])
    expect(card(page, "各班进度").get_by_role("link")).to_have_count(0)
    expect(card(page, "未填写")).to_have_count(0)
    assert_usable(page)


def test_counting_the_school_and_reading_one_class_are_told_apart(visit, admin, person, teacher, student):
    other, absent = person(Role.STUDENT), person(Role.STUDENT)
    seat("1班", student, teacher=teacher)
    seat("2班", other, absent)
    settings = {"teachersSeeClass": True, "oncePer": "subject"}
    form = admin.publish(audience=["STUDENT"], settings=settings, shares=shared(teacher, "count"))
    student.answer(form)
    other.answer(form)
    page = visit(teacher, f"/admin/stats?form={form}")
    expect(page.locator(".figure strong").first).to_have_text("2")

    page.locator(".figure").first.click()
    expect(rows(page)).to_have_count(1)
    expect(page.locator(".statuses .count").first).to_have_text("1")
    expect(page.locator(".scope.narrow")).to_be_visible()
    open_tab(page, "进度")
    expect(card(page, "未填写")).to_contain_text("共 1 人，你有权查看其中 0 人")


def test_a_signed_or_decided_answer_says_why_it_cannot_be_changed(visit, admin, person, student):
    teacher = person(Role.TEACHER, modules=[Module.DATA])
    consent = admin.publish(field("sign", "signature"), shares=shared(teacher, "handle"))
    student.answer(consent, sign=[student.upload("签名.png", picture())])
    request = admin.publish(shares=shared(teacher, "read"))
    student.answer(request)
    ok(act(admin, "status", teacher.answer(request), status="rejected"))
    page = visit(teacher, f"/admin/data?form={consent}")

    panel = open_answer(page)
    expect(panel).to_contain_text("带签名的答卷只能由提交人本人修改")
    expect(panel.get_by_role("button")).to_have_text(["设置状态", "打印", "删除", "×"])

    page.goto(f"/admin/data?form={request}")
    panel = open_answer(page)
    expect(panel).to_contain_text("已由他人处理")
    expect(panel.locator(".drawer-tools > :first-child").get_by_role("button")).to_have_text(["打印"])
    press(panel, "下一份")
    expect(panel).to_contain_text("只能查看")
