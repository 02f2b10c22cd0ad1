"""Forms that work things out, as those who fill and correct them meet them."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from answers.models import Draft
from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field, options
from tests.imports.sheets import imported
from tests.notifications.families import from_now, guard, seat
from tests.web.fill.every_type import MARKUP
from tests.web.fill.steps import (
    assert_usable,
    box,
    come_back_to,
    cut_off_after,
    expect_receipt,
    expect_saved_to_account,
    press,
    submit,
    text_of,
    use_up_retries,
    values_of,
)
from tests.web.pages import PHONE
from tests.web.results.steps import dialog, open_answer

TOO_EARLY = "结束不能早于开始"


def result(page, key):
    return box(page, key).get_by_role("status")


def pick_day(page, key, day):
    box(page, key).locator("input").fill(day)


def test_a_leave_is_checked_and_counted_when_it_is_filled_corrected_and_edited(visit, admin, student):
    short, long = options("short", "long")
    form = admin.publish(
        field("start", "date"),
        field("end", "date", check={"formula": "{end} >= {start}", "message": TOO_EARLY}),
        field("days", "computed", formula="DAYS({end}, {start}) + 1", unit="天"),
        field("kind", "radio", options=[short, long | {"showIf": {"formula": "{days} > 2"}}]),
        field("why", sensitive=True, showIf={"formula": '{kind} = "long"'}),
        field("line", "computed", formula='{$name} & "：" & {why}'),
        settings={"allowEdit": True},
    )
    page = visit(student, f"/f/u/{form}", PHONE)

    pick_day(page, "start", "2027-03-05")
    pick_day(page, "end", "2027-03-04")
    expect(box(page, "end")).to_contain_text(TOO_EARLY)
    press(page, "提交")
    expect(box(page, "end").locator("input")).to_be_focused()
    pick_day(page, "start", "2027-03-01")
    expect(box(page, "end")).not_to_contain_text(TOO_EARLY)
    expect(result(page, "days")).to_have_text("4 天")

    page.get_by_label("选项long").check()
    text_of(page, "why").fill(MARKUP)
    pick_day(page, "end", "2027-03-02")
    expect(page.get_by_label("选项long")).to_have_count(0)
    expect(box(page, "why")).to_be_hidden()
    assert_usable(page)
    pick_day(page, "end", "2027-03-03")
    expect(page.get_by_label("选项long")).not_to_be_checked()
    page.get_by_label("选项long").check()
    expect(result(page, "line")).to_have_text(f"示例学生：{MARKUP}")
    submit(page)

    student.person.name = "示例改名"
    student.person.save()
    page.get_by_role("link", name="查看答卷").click()
    press(page, "修改答卷")
    text_of(page, "why").fill("发烧")
    expect(result(page, "line")).to_have_text("示例学生：发烧")
    press(page, "保存修改")
    expect(box(page, "line").locator("dd")).to_have_text("示例学生：发烧")

    staff = visit(admin, f"/admin/data?form={form}")
    press(open_answer(staff), "编辑")
    press(dialog(staff), "显示并编辑")
    pick_day(dialog(staff), "end", "2027-03-10")
    expect(result(dialog(staff), "line")).to_have_text("示例学生：发烧")
    press(dialog(staff), "保存")
    expect(box(staff, "days").locator("dd")).to_have_text("10 天")


def test_a_total_that_appears_too_low_is_not_refused_before_sending(visit, admin, student):
    ordering = {"formula": '{orders} = "yes"'}
    enough = {"formula": "{total} > 0", "message": "请填数量"}
    form = admin.publish(
        field("orders", "radio", options=options("yes", "no")),
        field("shirts", "number", showIf=ordering),
        field("total", "computed", formula="SUM({shirts})", showIf=ordering, check=enough),
        field("day", "date", check={"formula": "{day} >= TODAY()", "message": TOO_EARLY}),
    )
    page = visit(student, f"/f/u/{form}", PHONE)

    page.get_by_label("选项yes").check()
    pick_day(page, "day", "2001-01-01")
    expect(box(page, "day")).to_contain_text(TOO_EARLY)  # By now, every check that is due has spoken.
    assert "请填数量" not in box(page, "total").inner_text()
    press(page, "提交")
    expect(box(page, "total")).to_contain_text("请填数量")


def search_for(page, name):
    press(page, "其他人…")
    page.get_by_label("按姓名搜索").fill(name)
    dialog(page).get_by_role("button", name=name).click()


def test_each_child_starts_from_their_own_record_and_a_draft_wins(
    visit, admin, person, teacher, browser_errors
):
    browser_errors.allow("status of 403")
    parent = person(Role.PARENT)
    children = [person(Role.STUDENT, name=name) for name in ("示例大宝", "示例二宝", "示例三宝")]
    guard(parent, *children[:2])
    seat("一班", *children, teacher=teacher)
    form = admin.publish(
        field("name", prefill="{$name}", readOnly=True, required=True),
        field("bus", readOnly=True),
        field("address"),
        audience=["PARENT"],
        settings={"guardiansFill": True, "staffFill": True},
    )
    imported(admin, "prefill", "姓名,bus,address\n示例大宝,1路,示例路1号\n示例二宝,2路,示例路2号\n", form)
    page = visit(parent, f"/f/u/{form}", PHONE)

    press(page, "示例大宝")
    text_of(page, "address").fill("示例新街")
    expect_saved_to_account(page)
    press(page, "示例二宝")
    expect(text_of(page, "address")).to_have_value("示例路2号")
    expect(result(page, "name")).to_have_text("示例二宝")
    assert_usable(page)
    press(page, "示例大宝")
    expect(text_of(page, "address")).to_have_value("示例新街")
    page.reload()
    expect(text_of(page, "address")).to_have_value("示例新街")
    expect(result(page, "bus")).to_have_text("1路")
    assert [draft.values for draft in Draft.objects.all()] == [{"address": "示例新街"}]
    submit(page, "为示例大宝提交")
    assert values_of(admin, form) == [{"name": "示例大宝", "bus": "1路", "address": "示例新街"}]

    staff = visit(admin, f"/f/u/{form}?subjectId={children[1].id}", PHONE)
    text_of(staff, "address").fill("示例路2号2楼")
    search_for(staff, "示例三宝")
    expect(result(staff, "name")).to_have_text("示例三宝")
    expect(text_of(staff, "address")).to_be_empty()

    denied = visit(teacher, f"/f/u/{form}?subjectId={children[1].id}", PHONE)
    said = teacher.get("answer/prefill", formUuid=form, subjectId=children[1].id).json()["msg"]
    expect(denied.locator(".outcome h2")).to_have_text(said)
    expect(denied.get_by_role("textbox")).to_have_count(0)


def test_a_page_left_open_overnight_checks_against_the_new_day(visit, admin, student, monkeypatch):
    tomorrow = timezone.localtime() + timedelta(days=1)
    form = admin.publish(field("day", "date", check={"formula": "{day} <= TODAY()", "message": "还没到"}))
    page = visit(student, f"/f/u/{form}", PHONE)
    pick_day(page, "day", f"{tomorrow:%F}")
    expect(box(page, "day")).to_contain_text("还没到")

    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    page.clock.set_fixed_time(tomorrow)
    come_back_to(page)

    expect(box(page, "day")).not_to_contain_text("还没到")


def test_an_open_page_becomes_a_quiz_whose_score_outlives_a_lost_reply(visit, admin, student, browser_errors):
    browser_errors.allow("ERR_FAILED", "status of 409")
    question = field("sum", "radio", options=options("a", "b"))
    form = admin.publish(question, settings={"showCorrect": True, "closesAt": from_now(days=1)})
    page = visit(student, f"/f/u/{form}", PHONE)
    page.get_by_label("选项a").check()
    admin.republish(
        form,
        question | {"correct": "a", "points": 5},
        field("word", correct=["水", "H2O"]),
        field("score", "computed", formula="SCORE()", unit="分"),
        field("level", "computed", formula="SCORE() > 3", staffOnly=True),
    )

    press(page, "提交")
    expect(result(page, "score")).to_have_text("提交后显示")
    expect(box(page, "level")).to_have_count(0)
    box(page, "word").get_by_role("textbox").fill("冰")
    cut_off_after(page, "submit")
    press(page, "提交")
    use_up_retries(page)
    expect(page.get_by_text("无法连接服务器")).to_be_visible()
    page.goto("about:blank")
    page.unroute_all()
    page.goto(f"/f/u/{form}")
    expect_receipt(page)
    expect(box(page, "score")).to_contain_text("5 分")
    assert_usable(page)

    page.get_by_role("link", name="查看答卷").click()
    expect(box(page, "score")).to_contain_text("5 分")
    expect(page.get_by_text("正确答案")).to_have_count(0)
    ok(admin.change(form, settings={"showCorrect": True, "closesAt": from_now(days=-1)}))
    page.reload()
    expect(box(page, "sum")).to_contain_text("答对了")
    expect(box(page, "word")).to_contain_text("答错了正确答案水 / H2O")
    expect(box(page, "level")).to_have_count(0)
    page.goto(f"/f/u/{form}")
    expect(box(page, "sum")).to_contain_text("正确答案选项a")
    assert_usable(page)
