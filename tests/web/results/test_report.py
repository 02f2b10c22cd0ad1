from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from identity.models import SchoolClass
from identity.models.roles import Module, Role
from tests.answers.wire import act, at
from tests.callers import ok
from tests.factories import field, options
from tests.notifications.families import seat
from tests.web.fill.steps import assert_usable, press
from tests.web.pages import PHONE, log_in
from tests.web.results.steps import (
    card,
    dialog,
    downloaded,
    expect_column,
    filter_by_choice,
    first_sheet,
    open_answer,
    open_tab,
    rows,
    start_filter,
)


@pytest.fixture
def answered(admin, survey):
    done = admin.answer(survey, name="Ann", club="a", height=140, boards=True)
    admin.answer(survey, name="Bo", club="a", height=150, boards=False)
    admin.answer(survey, name="Cy", club="b", height=175, boards=False)
    admin.answer(survey, name="Di", club="a")
    ok(act(admin, "status", done, status="done"))
    return survey


def test_the_report_follows_the_filters_and_each_bar_leads_to_its_rows(visit, admin, answered):
    page = visit(admin, f"/admin/stats?form={answered}")
    expect(page.locator(".figure strong")).to_have_text(["4", "3", "0", "1", "0"])
    expect(card(page, "社团").get_by_role("listitem")).to_have_text(["选项a375%", "选项b125%", "选项c00%"])
    expect(card(page, "身高").get_by_role("definition")).to_have_text(
        ["140 cm", "155 cm", "150 cm", "175 cm", "3"]
    )
    expect(page.get_by_text("以下题目暂无图表：爱好")).to_be_visible()
    assert_usable(page)

    card(page, "身高").get_by_role("link").last.click()
    expect_column(page, "姓名", ["Cy"])
    page.go_back()
    filter_by_choice(page, "住校", "否")
    expect(page.locator(".figure strong").first).to_have_text("2")
    card(page, "社团").get_by_role("link", name="选项a").click()
    expect_column(page, "姓名", ["Bo"])

    page.go_back()
    plot = card(page, "每日答卷数").locator("canvas")
    plot.click(position={"x": plot.bounding_box()["width"] - 20, "y": 60})
    expect(page.locator(".chip").last).to_contain_text("提交时间")
    expect_column(page, "姓名", ["Cy", "Bo"])


def test_someone_with_only_statistics_gets_the_counts_and_no_way_to_a_row(visit, person, answered):
    page = visit(person(Role.LEADER, modules=[Module.STATS]), "/admin/stats", size=PHONE)
    page.get_by_role("link", name="社团报名", exact=True).click()
    open_tab(page, "报告")

    expect(card(page, "社团").get_by_role("listitem").first).to_have_text("选项a375%")
    expect(page.locator('a[href^="/admin/data?"]')).to_have_count(0)
    assert_usable(page)
    assert any(4 in row for row in first_sheet(downloaded(page, "导出报告")))
    press(page, "筛选")
    expect(dialog(page).locator(".fc-option")).to_have_text(
        ["社团", "身高", "住校", "班级", "年级", "提交时间"]
    )


def test_answers_are_counted_filtered_and_exported_by_the_class_they_were_sent_in(visit, admin, person):
    form = admin.publish()
    for name in ("1班", "2班"):
        pupil = person(Role.STUDENT)
        seat(name, pupil)
        SchoolClass.objects.update(grade="初一")
        pupil.answer(form, note=f"来自{name}")
    admin.answer(form)
    SchoolClass.objects.filter(name="1班").update(name="新1班")
    page = visit(admin, f"/admin/stats?form={form}", PHONE)
    expect(card(page, "各年级答卷数").get_by_role("link")).to_have_text(["初一266.7%", "未分班133.3%"])
    expect(card(page, "各班答卷数").get_by_role("link")).to_have_text(
        ["1班133.3%", "2班133.3%", "未分班133.3%"]
    )

    card(page, "各班答卷数").get_by_role("link", name="2班").click()
    expect_column(page, "班级", ["2班"])
    expect(open_answer(page).locator(".facts")).to_contain_text("班级2班年级初一")
    page.keyboard.press("Escape")
    press(page, "移除“班级”筛选条件")
    filter_by_choice(page, "班级", "1班")
    editor = start_filter(page, "提交时间")
    editor.get_by_label("今天").first.check()
    assert_usable(page)
    press(editor, "确定")
    expect(page.locator(".chip strong")).to_have_text(["1班", "≥ 今天"])
    expect_column(page, "note", ["来自1班"])
    press(page, "导出")
    press(page, "与表格一致")
    assert ["1班" in row for row in first_sheet(downloaded(page, "下载"))] == [False, True]

    with at(f"{timezone.localdate() + timedelta(days=1)}T00:01"):
        log_in(page, admin)
        page.reload()
        expect(page.get_by_text("没有符合条件的答卷")).to_be_visible()


def test_a_phone_shows_whole_ranges_and_the_names_behind_them(visit, admin, survey):
    for height in (136.1, 136.8, 137.5, 138.4):
        admin.answer(survey, height=height)
    page = visit(admin, f"/admin/stats?form={survey}", PHONE)
    ranges = card(page, "身高").locator(".bin-range")

    expect(ranges.first).to_be_visible()
    assert ranges.evaluate_all("all => all.filter(one => one.scrollWidth > one.clientWidth).length") == 0
    card(page, "身高").get_by_role("link").first.click()
    rows(page).first.scroll_into_view_if_needed()
    expect(rows(page).get_by_text(admin.person.name)).to_be_in_viewport(ratio=1)


def test_the_report_leaves_rejected_answers_out_and_says_so(visit, admin, answered):
    ok(act(admin, "status", admin.answer(answered, name="Ed", club="b"), status="rejected"))
    page = visit(admin, f"/admin/stats?form={answered}")
    expect(page.get_by_text("有 1 份已驳回的答卷未计入")).to_be_visible()
    expect(page.locator(".figure strong")).to_have_text(["4", "3", "0", "1"])
    assert ["未计入", "已驳回", 1] in [row[:3] for row in first_sheet(downloaded(page, "导出报告"))]

    card(page, "社团").get_by_role("link", name="选项b").click()
    expect_column(page, "姓名", ["Cy"])
    expect(page.locator(".chip strong")).to_have_text(["已提交 / 处理中 / 已完成", "选项b"])
    page.go_back()
    page.get_by_role("link", name="计入已驳回的答卷").click()
    expect(page.get_by_text("已计入 1 份已驳回的答卷")).to_be_visible()
    expect(page.locator(".figure strong")).to_have_text(["5", "3", "0", "1", "1"])
    card(page, "社团").get_by_role("link", name="选项b").click()
    expect_column(page, "姓名", ["Ed", "Cy"])


def test_a_quiz_shows_its_scores_and_hardest_questions_and_a_score_filters_as_a_number(visit, admin, student):
    form = admin.publish(
        field("one", "radio", label="第一题", options=options("a", "b"), correct="a", points=60),
        field("two", label="第二题", correct="巴黎", points=40),
        field("score", "computed", label="得分", formula="SCORE()", searchable=True),
    )
    for values in ({"one": "a", "two": "巴黎"}, {"one": "a", "two": "伦敦"}, {"one": "b"}):
        student.answer(form, **values)
    page = visit(admin, f"/admin/stats?form={form}", PHONE)
    questions = card(page, "各题正确率").get_by_role("listitem")

    expect(card(page, "得分").get_by_role("definition")).to_have_text(["0", "53.33", "60", "100", "3"])
    press(page, "最难的在前")
    expect(questions).to_contain_text(["第二题正确答案：巴黎 · 1 份未答33.3%1 / 3", "第一题"])
    assert_usable(page)
    start_filter(page, "得分")
    dialog(page).get_by_role("spinbutton").first.fill("60")
    dialog(page).get_by_role("spinbutton").first.press("Enter")
    expect(questions).to_contain_text(["2 / 2", "1 / 2"])
    card(page, "得分").get_by_role("link").last.click()
    expect(rows(page)).to_have_count(1)
