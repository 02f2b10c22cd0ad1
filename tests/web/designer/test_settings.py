from playwright.sync_api import expect

from identity.models import SchoolClass
from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field, options
from tests.web.designer.steps import labelled
from tests.web.fill.steps import press
from tests.web.pages import accessibility_faults
from tests.web.results.steps import dialog

SUBJECT_SEES, GUARDIANS_SEE = "本人可查看别人为自己填写的答卷", "家长可查看关于孩子的全部答卷"


def test_every_setting_of_a_collection_is_saved_and_shown_again(design, school, student):
    first = SchoolClass.objects.create(school_id=school.id, name="初一(1)班")
    form = design(field("a"))
    page, flags = (
        form.page,
        ["允许家长为孩子填写", "每个分组一页", "允许提交人修改或撤回", "教师可查看任教班级的答卷"],
    )
    form.tab("设置")

    labelled(page, "开始时间").fill("2099-03-01T08:00")
    labelled(page, "截止时间").fill("2099-03-08T18:00")
    labelled(page, "答卷总数上限").fill("40")
    labelled(page, "每人填写次数").select_option(label="每周一次")
    for label in ["家长", "1 小时", "1 天", *flags]:
        labelled(page, label).check()
    page.get_by_label("初一(1)班").check()
    press(page, "添加人员")
    dialog(page).get_by_role("searchbox").fill("示例学生")
    dialog(page).get_by_role("button", name="示例学生").click()

    saved = form.saved()
    assert saved["audience"] == ["STUDENT", "PARENT"]
    assert saved["settings"] == {
        "opensAt": "2099-03-01T08:00:00+08:00",
        "closesAt": "2099-03-08T18:00:00+08:00",
        "maxAnswers": 40,
        "oncePer": "week",
        "remindBefore": [60, 1440],
        "roster": {"classes": [first.id.hex], "people": [student.id]},
    } | dict.fromkeys(["guardiansFill", "paged", "allowEdit", "teachersSeeClass"], True)
    page.reload()
    expect(labelled(page, "截止时间")).to_have_value("2099-03-08T18:00")
    expect(labelled(page, "移除 示例学生")).to_be_visible()
    expect(form.phone.get_by_text("2099-03-08 18:00 截止")).to_be_visible()
    expect(form.phone.get_by_text("谁能看到")).to_have_count(0)


def test_half_a_date_is_shown_as_unsaved_and_leaves_the_setting_alone(design):
    settings = {"closesAt": "2099-03-08T18:00:00+08:00"}
    form = design(field("a", "date", min="2099-01-01"), settings=settings)
    page = form.page

    def expect_incomplete(path):
        expect(page.locator(f'[data-path="{path}"] .problem')).not_to_be_empty()
        expect(page.locator(".alerts")).to_contain_text("没有填完整")
        expect(form.state).to_have_text("未保存")

    form.open("a", more=True)
    form.editor.locator('[data-path="min"] input').press("Backspace")
    expect_incomplete("min")
    form.tab("设置")
    expect(page.get_by_text("没有填完整，仍保持原样")).to_be_visible()
    assert form.fields()[0]["min"] == "2099-01-01"

    labelled(page, "开始时间").press_sequentially("11")
    expect_incomplete("settings.opensAt")
    labelled(page, "开始时间").fill("2099-03-01T08:00")
    labelled(page, "截止时间").press("Backspace")
    expect_incomplete("settings.closesAt")
    press(page.locator("#page-actions"), "发布")
    expect(labelled(page, "截止时间")).to_be_focused()
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        labelled(page, "每个分组一页").check()
    assert form.stored()["settings"]["closesAt"] == settings["closesAt"]

    labelled(page, "截止时间").focus()
    for _ in range(6):  # Its parts, with AM or PM
        page.keyboard.press("Backspace")
        page.keyboard.press("ArrowRight")
    assert form.saved()["settings"] == {"opensAt": "2099-03-01T08:00:00+08:00", "paged": True}


def test_a_live_forms_settings_wait_for_the_button_that_says_what_changes(design, browser_errors):
    browser_errors.allow("status of 400")
    settings = {"closesAt": "2099-03-08T18:00:00+08:00"}
    form = design(field("a"), published=True, settings=settings)
    page = form.page
    page.on("dialog", lambda warning: warning.accept())
    form.tab("设置")

    labelled(page, "截止时间").fill("2001-03-08T18:00")
    labelled(page, "答卷总数上限").press("1")
    with page.expect_response(lambda reply: reply.request.method == "PATCH"):
        labelled(page, "家长").check()
    page.reload()
    expect(page.locator(".alerts")).to_contain_text("有 2 项设置改动尚未生效")
    expect(form.state).to_have_text("未保存")
    assert (form.stored()["settings"], form.stored()["audience"]) == (settings, ["STUDENT", "PARENT"])

    expect(form.start_publishing().get_by_role("listitem")).to_have_text(
        [
            "截止时间原来2099-03-08 18:00改为2001-03-08 18:00这个时间已过，表单会立即截止。",
            "答卷总数上限原来不限改为1",
        ]
    )
    assert accessibility_faults(page) == []
    press(dialog(page), "放弃改动")
    press(dialog(page), "发布")
    expect(page.get_by_alt_text("填写链接的二维码")).to_be_visible()
    press(dialog(page), "关闭")
    assert form.saved()["settings"] == settings

    form.tab("题目")
    labelled(page, "表单名称").fill("")
    form.tab("设置")
    labelled(page, "开始时间").fill("2099-04-01T08:00")
    form.apply()
    expect(page.locator(".alerts")).to_contain_text("有一处改动没有保存")
    labelled(page, "截止时间").fill("2099-05-01T08:00")
    form.apply()
    expect(page.get_by_text("新的设置已生效。")).to_be_visible()
    assert form.stored()["settings"]["closesAt"] == "2099-05-01T08:00:00+08:00"


def test_an_anonymous_form_names_what_clashes_and_stays_anonymous(design, browser_errors):
    browser_errors.allow("status of 400")
    form = design(field("a", "radio", options=options("x")), settings={"allowEdit": True})
    form.tab("设置")

    labelled(form.page, "匿名").check()
    expect(form.page.locator('[data-path="settings.allowEdit"] .problem')).to_contain_text("匿名")
    labelled(form.page, "允许提交人修改或撤回").uncheck()
    expect(form.page.get_by_text("应填人数不足 5 人")).to_be_visible()
    expect(labelled(form.page, GUARDIANS_SEE)).to_be_hidden()
    form.tab("题目")
    form.open("a")
    expect(form.editor.get_by_role("checkbox", name="名额")).to_have_count(0)
    expect(form.page.get_by_role("button", name="签名", exact=True)).to_be_disabled()
    form.publish()

    form.tab("设置")
    expect(labelled(form.page, "匿名")).to_be_disabled()
    assert form.saved()["settings"] == {"anonymous": True}


def test_nobody_leaves_the_roster_of_an_anonymous_form_that_has_answers(
    design, person, student, browser_errors
):
    browser_errors.allow("status of 409")
    settings = {"anonymous": True, "roster": {"people": [student.id, person(Role.STUDENT).id]}}
    form = design(field("a"), published=True, settings=settings)
    student.answer(form.uuid, a="示例")
    form.tab("设置")

    press(form.page, "移除 示例学生")
    expect(form.review().get_by_role("definition").first).to_contain_text("示例学生")
    press(dialog(form.page), "应用")
    expect(form.page.locator(".alerts")).to_contain_text("匿名")
    press(form.page, "撤回这处改动")

    expect(labelled(form.page, "移除 示例学生")).to_be_visible()
    assert form.saved()["settings"] == settings


def test_a_retention_period_counts_only_once_it_is_confirmed(design):
    form = design(field("a"), published=True)
    form.tab("设置")
    press(form.page, "修改期限")

    labelled(form.page, "保留天数").fill("3.5")
    press(dialog(form.page), "使用这个期限")
    expect(dialog(form.page).get_by_text("请填写整数天数。")).to_be_visible()
    labelled(form.page, "保留天数").fill("３６５")
    assert form.saved()["settings"] == {}

    press(dialog(form.page), "使用这个期限")
    expect(form.page.get_by_text("提交 365 天后彻底清除。")).to_be_visible()
    form.apply()
    assert form.saved()["settings"] == {"retentionDays": 365}


def test_who_can_see_this_follows_the_settings_and_no_default_is_stored(design, admin):
    form = design(field("a"))
    page = form.page

    def expect_the_servers_sentence():
        form.saved()
        sentence = ok(admin.get(f"admin/forms/{form.uuid}/readers"))["readers"]
        expect(page.locator(".readers").last).to_have_text(sentence)
        return sentence

    form.tab("设置")
    before = expect_the_servers_sentence()
    expect(labelled(page, SUBJECT_SEES).locator(":checked")).to_have_text("默认（是）")
    labelled(page, GUARDIANS_SEE).select_option(label="是")
    labelled(page, "教职工可代他人填写").select_option(label="否")
    assert form.saved()["settings"] == {"guardiansSee": True, "staffFill": False}
    assert expect_the_servers_sentence() != before

    labelled(page, "教职工可代他人填写").select_option(index=0)
    labelled(page, "家长").check()
    labelled(page, "允许家长为孩子填写").check()
    labelled(page, "学生").uncheck()
    expect(labelled(page, SUBJECT_SEES).locator(":checked")).to_have_text("默认（否）")
    assert form.saved()["settings"] == {"guardiansSee": True, "guardiansFill": True}
    expect(form.start_publishing().locator(".readers")).to_be_visible()
    expect_the_servers_sentence()


def test_a_refused_setting_says_why_and_holds_up_no_other_change(design, admin, student, browser_errors):
    browser_errors.allow("status of 403")
    form = design(field("a"), published=True)
    page = form.page
    student.answer(form.uuid, a="示例")
    why = admin.change(form.uuid, settings={"guardiansSee": True}).json()["msg"]
    form.tab("设置")
    expect(page.get_by_text("关闭后不能再打开")).to_be_visible()

    labelled(page, GUARDIANS_SEE).select_option(label="是")
    labelled(page, "每个分组一页").check()
    form.apply()
    expect(page.locator(".alerts")).to_contain_text(why)
    assert form.stored()["settings"] == {"paged": True}
    expect(form.state).to_have_text("未保存")

    press(page, "撤回这处改动")
    expect(labelled(page, GUARDIANS_SEE)).to_have_value("")
    expect(labelled(page, "每个分组一页")).to_be_checked()
    assert form.saved()["settings"] == {"paged": True}


def test_a_lookup_form_hides_the_settings_about_filling(design):
    form = design(field("a"))
    form.tab("设置")

    labelled(form.page, "仅供查询").check()

    assert form.saved()["settings"] == {"lookup": True}
    expect(labelled(form.page, "每人填写次数")).to_be_hidden()
    expect(labelled(form.page, GUARDIANS_SEE)).to_contain_text("默认（是）")
    expect(form.page.get_by_text("该学生的家长")).to_be_visible()
