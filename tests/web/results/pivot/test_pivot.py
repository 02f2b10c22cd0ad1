from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.utils import timezone
from playwright.sync_api import expect

from answers.actions.bulk import store_answers
from answers.actions.submit import checked_answer
from forms_app.models import Form
from identity.models import ClassMember, SchoolClass
from identity.models.roles import Module, Role
from tests.answers.wire import act
from tests.callers import ok
from tests.factories import field, options
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE
from tests.web.results.steps import card, dialog, downloaded, expect_column, first_sheet, rows


def seated(school, person, name, count):
    row = SchoolClass.objects.create(school=school, name=name)
    pupils = [person(Role.STUDENT) for _ in range(count)]
    for pupil in pupils:
        ClassMember.objects.create(school_class=row, person=pupil.person)
    return row, pupils


def line(page, name):
    return page.locator(".pivot tr", has=page.get_by_role("rowheader", name=name)).get_by_role("cell")


def test_sizes_by_class_from_the_report_to_their_answers_and_a_workbook(visit, admin, school, person):
    form = admin.publish(
        field("name", label="称呼"),
        field("size", "select", label="尺码", options=options("s", "m"), searchable=True),
        field("height", "number", label="身高", searchable=True),
    )
    (_, [ann, bo, cy]), (_, [di]) = seated(school, person, "一班", 3), seated(school, person, "二班", 1)
    ann.answer(form, name="Ann", size="s", height=140)
    bo.answer(form, name="Bo")
    ok(act(admin, "status", cy.answer(form, name="Cy", size="s"), status="rejected"))
    di.answer(form, name="Di", size="s", height=151)

    page = visit(admin, f"/admin/stats?form={form}")
    page.get_by_role("link", name="各班：尺码").click()
    expect(line(page, "一班")).to_have_text(["1", "", "1", "2"])
    assert first_sheet(downloaded(page, "导出 Excel"))[-1] == ["合计", 2, None, 1, 3]
    line(page, "一班").nth(2).get_by_role("link").click()
    expect_column(page, "称呼", ["Bo"])

    page.go_back()
    press(page, "行列对调")
    page.get_by_label("统计什么").select_option(label="身高")
    expect(line(page, "选项s")).to_have_text(["140(1)", "151(1)", "145.5(2)"])
    assert_usable(page)
    line(page, "总体").last.get_by_role("link").click()
    expect_column(page, "称呼", ["Di", "Ann"])


def test_a_class_teacher_finds_this_weeks_fevers_and_gaps_on_a_phone(visit, admin, school, person):
    warning = {"all": [{"field": "heat", "op": "gt", "value": 37.2}]}
    uuid = admin.publish(
        field("heat", "number", label="体温", decimals=1, searchable=True),
        field("advice", "note", showIf=warning),
        audience=["STUDENT"],
        settings={"oncePer": "day", "teachersSeeClass": True},
    )
    (own, [well, hot, absent]), (_, [other]) = (
        seated(school, person, *each) for each in (("一班", 3), ("二班", 1))
    )
    teacher = person(Role.TEACHER, modules=[Module.DATA])
    ClassMember.objects.create(school_class=own, person=teacher.person, teaches=True)
    form = Form.objects.get(uuid=UUID(uuid))
    last_week = checked_answer(well.viewer, form, {"heat": 39}, well.id)
    store_answers(well.viewer, form, [replace(last_week, time=timezone.now() - timedelta(7))])
    for pupil in (well, hot, absent):
        usual = checked_answer(pupil.viewer, form, {"heat": 36.5}, pupil.id)
        for ago in range(timezone.localdate().weekday(), 0, -1):
            store_answers(pupil.viewer, form, [replace(usual, time=timezone.now() - timedelta(ago))])
    for pupil, heat in ((well, 37.2), (hot, 37.3), (other, 38)):
        pupil.answer(uuid, heat=heat)

    page = visit(teacher, f"/admin/stats/pivot?form={uuid}", size=PHONE)
    names = page.locator(".pivot tbody th span")
    expect(names).to_have_count(3)
    expect(page.locator(".pivot .marked")).to_have_text(["37.3"])
    expect(line(page, absent.person.name).last).to_have_text("未填")
    page.get_by_label("只看有未填或标红的人").check()
    expect(names).to_have_text([hot.person.name, absent.person.name])
    card(page, "每日名单").locator("summary").first.click()
    expect(card(page, "每日名单").get_by_role("listitem")).to_have_text(
        [f"一班 {hot.person.name} 37.3", f"一班 {absent.person.name}"]
    )
    assert_usable(page)

    page.get_by_label("达到此值标红").fill("37")
    expect(names).to_have_count(3)
    press(page, "常用视图")
    press(dialog(page), "保存当前视图")
    dialog(page).get_by_role("textbox").fill("晨检")
    press(dialog(page), "保存")
    expect(page.get_by_role("dialog")).to_have_count(0)
    [saved] = ok(teacher.get("admin/data/views", formUuid=uuid, kind="pivot"))["items"]
    assert saved["filters"] == [{"field": "$submitTime", "op": "range", "from": "weekStart", "to": "today"}]

    page.goto(f"/admin/stats/pivot?form={uuid}&rows=$status")
    press(page, "常用视图")
    press(dialog(page), "晨检")
    expect(page.locator(".pivot .marked")).to_have_text(["37.2", "37.3"])
    page.locator(".pivot .marked a").first.click()
    expect(rows(page)).to_have_count(1)
