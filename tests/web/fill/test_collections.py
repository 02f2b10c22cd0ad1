import re

from playwright.sync_api import expect

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field, options
from tests.notifications.families import from_now, guard, seat
from tests.web.fill.steps import assert_usable, box, press, submit, text_of, values_of
from tests.web.pages import PHONE


def test_a_parent_answers_for_one_child_after_the_other(visit, admin, person):
    parent = person(Role.PARENT)
    children = [person(Role.STUDENT, name=name) for name in ("示例大宝", "示例二宝")]
    guard(parent, *children)
    settings = {"guardiansFill": True, "oncePer": "subject", "closesAt": from_now(days=3)}
    form = admin.publish(name="春游同意书", audience=["STUDENT"], settings=settings)
    page = visit(parent, "/", PHONE)
    expect(page.get_by_text("示例二宝：待填写")).to_be_visible()
    assert_usable(page)

    page.get_by_role("link", name="春游同意书").click()
    press(page, "示例二宝")
    text_of(page, "note").fill("晕车")
    press(page, "示例大宝")
    expect(text_of(page, "note")).to_be_empty()
    assert_usable(page)
    submit(page, "为示例大宝提交")
    page.get_by_role("link", name="继续为示例二宝填写").click()
    submit(page, "为示例二宝提交")

    assert [(item["subjectId"], item["values"]) for item in admin.rows(form)] == [
        (children[0].id, {}),
        (children[1].id, {"note": "晕车"}),
    ]
    page.reload()
    expect(page.locator(".outcome h2")).to_have_text(children[1].submit(form, {}).json()["msg"])
    page.get_by_role("link", name="查看示例二宝的答卷").click()
    expect(box(page, "note")).to_contain_text("晕车")
    expect(visit(children[0], "/", PHONE).get_by_text(f"由{parent.person.name}提交")).to_be_visible()


def test_a_second_guardian_learns_who_answered_and_reads_it_only_where_the_form_says_so(
    visit, admin, person, student
):
    mother, father = person(Role.PARENT, name="示例妈妈"), person(Role.PARENT)
    guard(mother, student)
    guard(father, student)
    forms = []
    for name, sees in (("同意书", False), ("体检表", True)):
        settings = {"guardiansFill": True, "oncePer": "subject", "allowEdit": True, "guardiansSee": sees}
        forms.append(admin.publish(name=name, audience=["PARENT"], settings=settings))
        ok(mother.submit(forms[-1], {"note": "晕车"}, subjectId=student.id))
    who = re.compile(r"示例妈妈已于 [\d :-]{16} 为示例学生填写")
    page = visit(father, "/", PHONE)

    page.get_by_role("link", name="同意书").filter(has_text=who).click()
    expect(page.locator(".outcome")).to_contain_text(who)
    readers = ok(father.get("resolve", formUuid=forms[0]))["filling"]["readers"]
    expect(page.locator(".readers")).to_have_text(f"谁能看到{readers}")
    expect(page.get_by_role("link", name="查看示例学生的答卷")).to_have_count(0)
    assert_usable(page)

    page.go_back()
    page.get_by_role("link", name="关于示例学生 · 由示例妈妈提交").click()
    expect(box(page, "note")).to_contain_text("晕车")
    expect(page.locator("#app").get_by_role("button")).to_have_count(0)


def test_a_manager_with_nobody_to_answer_for_is_told_so_and_gets_no_form(visit, admin, person):
    manager = person(Role.TEACHER)
    shares = [{"userId": manager.id, "access": "manage"}]
    form = admin.publish(audience=["PARENT"], settings={"guardiansFill": True}, shares=shares)
    why = ok(manager.get("resolve", formUuid=form))["filling"]["refusal"]["msg"]

    page = visit(manager, f"/f/u/{form}", PHONE)

    expect(page.locator(".outcome h2")).to_have_text(why)
    expect(page.get_by_role("textbox")).to_have_count(0)


def test_a_form_that_is_there_for_when_it_is_needed_is_not_owed_for_each_child(visit, admin, person, student):
    parent = person(Role.PARENT)
    guard(parent, student)
    admin.publish(name="请假", audience=["STUDENT"], settings={"guardiansFill": True})

    expect(visit(parent, "/", PHONE).get_by_role("link", name="请假")).to_have_text("请假")


def test_the_link_leads_back_to_a_correction_that_shows_the_seats(visit, admin, student, teacher):
    clubs = [option | {"quota": 1} for option in options("a", "b", "c")]
    settings = {"allowEdit": True, "oncePer": "subject"}
    form = admin.publish(field("club", "radio", options=clubs), settings=settings)
    student.answer(form, club="a")
    teacher.answer(form, club="b")
    page = visit(student, f"/f/u/{form}", PHONE)

    page.get_by_role("link", name="查看答卷").click()
    press(page, "修改答卷")
    expect(page.get_by_role("radio", name="选项b 名额已满")).to_be_disabled()
    page.get_by_role("radio", name="选项c 剩余 1 个名额").check()
    page.reload()
    expect(page.get_by_label("选项c")).to_be_checked()
    expect(page.get_by_label("选项a")).to_be_enabled()


def test_seats_are_shown_and_one_taken_meanwhile_loses_nothing(
    visit, admin, student, teacher, browser_errors
):
    browser_errors.allow("status of 409")
    clubs = [
        {"value": "chess", "label": "围棋", "quota": 1},
        {"value": "choir", "label": "合唱", "quota": 30},
    ]
    form = admin.publish(field("note"), field("club", "radio", options=clubs), code="clubs")
    page = visit(student, "/f/clubs", PHONE)
    text_of(page, "note").fill("想学")
    page.get_by_role("radio", name="围棋 剩余 1 个名额").check()
    teacher.answer(form, club="chess")

    press(page, "提交")
    expect(page.get_by_role("radio", name="围棋 名额已满")).to_be_visible()
    expect(box(page, "club").locator(".fc-error")).to_contain_text("围棋")
    assert_usable(page)
    page.get_by_label("合唱").check()
    submit(page)

    assert values_of(admin, form)[1] == {"note": "想学", "club": "choir"}
    page.reload()
    expect(page.get_by_label("围棋")).to_be_disabled()


def test_a_form_outside_its_window_says_why(visit, admin, student):
    form = admin.publish(name="选课", settings={"opensAt": from_now(days=1)})
    page = visit(student, "/", PHONE)
    page.get_by_role("link", name="选课 未开始").click()
    expect(page.locator(".outcome h2")).to_have_text(student.submit(form, {}).json()["msg"])
    assert_usable(page)

    ok(admin.change(form, settings={}))
    press(page, "重试")
    submit(page)


def test_an_anonymous_form_says_so_names_nobody_and_its_draft_stays_in_the_tab(visit, admin, person, student):
    form = admin.publish(settings={"anonymous": True})
    page = visit(student, "/", PHONE)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.get_by_role("link", name="匿名").click()
    expect(page.get_by_text("这是匿名表单")).to_be_visible()
    expect(page.get_by_text("可能猜出哪份是你的")).to_be_visible()

    text_of(page, "note").fill("实话")
    page.reload()
    expect(text_of(page, "note")).to_have_value("实话")
    assert page.evaluate("localStorage.length") == 0
    submit(page)

    expect(page.locator("body")).not_to_contain_text(student.person.name)
    expect(page.locator('.answer-number, a[href^="/a/"]')).to_have_count(0)
    for _ in range(4):
        person(Role.STUDENT).answer(form)
    assert {"note": "实话"} in values_of(admin, form)
    assert page.evaluate("sessionStorage.length") == 0
    assert [url for url in asked if "answer/draft" in url] == []


def test_an_answer_is_corrected_withdrawn_or_read_with_its_remark(visit, admin, student):
    form = admin.publish(settings={"allowEdit": True})
    rejected = student.answer(form, note="第一份")
    ok(admin.post("admin/data/status", answerId=rejected, status="rejected", remark="请补充材料"))
    student.answer(form, note="第二份")
    page = visit(student, "/", PHONE)

    page.get_by_role("link", name="请补充材料").click()
    expect(box(page, "note")).to_contain_text("第一份")
    expect(page.get_by_role("button", name="撤回")).to_have_count(0)
    page.go_back()
    page.get_by_role("link", name="已提交").click()
    press(page, "修改答卷")
    text_of(page, "note").fill("改过")
    page.reload()
    press(page, "保存修改")
    expect(page.get_by_role("button", name="撤回")).to_be_visible()
    assert values_of(admin, form) == [{"note": "第一份"}, {"note": "改过"}]

    press(page, "撤回")
    assert_usable(page)
    page.get_by_role("dialog").get_by_role("button", name="撤回").click()
    expect(page.get_by_role("link", name="重新填写")).to_be_visible()
    assert values_of(admin, form) == [{"note": "第一份"}]


def test_a_reminder_reaches_a_pupil_and_a_parent_whichever_of_them_can_fill(visit, admin, person, student):
    parent = person(Role.PARENT)
    guard(parent, student)
    roster = {"roster": {"people": [student.id]}}
    consent = admin.publish(name="同意书", audience=["PARENT"], settings={"guardiansFill": True} | roster)
    clubs = admin.publish(name="选社团", audience=["STUDENT"], settings=roster)
    admin.publish(name="最新的", audience=["STUDENT", "PARENT"])
    for form in (consent, clubs):
        ok(admin.post("admin/data/remind", formUuid=form))

    for reader, rows in (
        (student, ["未读同意书请尽快填写请提醒家长填写。", "未读选社团请尽快填写", "最新的"]),
        (
            parent,
            ["未读选社团请尽快填写请提醒示例学生填写。", "未读同意书请尽快填写示例学生：待填写", "最新的"],
        ),
    ):
        page = visit(reader, "/", PHONE)
        expect(page.get_by_role("listitem")).to_have_text(rows)
    assert_usable(page)


def listed_under(page, title):
    return page.locator("section.list", has=page.get_by_role("heading", name=title)).locator("strong")


def test_a_teacher_files_the_morning_check_for_pupils_and_never_about_herself(visit, admin, person):
    teacher = person(Role.TEACHER, modules=[Module.DATA])
    pupils = [person(Role.STUDENT, name=name) for name in ("示例甲", "示例乙")]
    seat("一班", *pupils, teacher=teacher)
    settings = {"oncePer": "day", "teachersSeeClass": True}
    check = admin.publish(name="晨检", audience=["STUDENT"], settings=settings)
    admin.publish(name="教师问卷", audience=["TEACHER"], settings={"staffFill": False})
    teacher.answer(admin.publish(name="报修", audience=["TEACHER"], settings={"onDemand": True}))
    page = visit(teacher, "/", PHONE)
    expect(listed_under(page, "待填写")).to_have_text(["教师问卷"])
    expect(listed_under(page, "需要时再填")).to_have_text(["报修"])
    expect(page.get_by_text("已填写")).to_have_count(0)

    page.get_by_text("代填", exact=True).click()
    assert_usable(page)
    page.get_by_role("link", name="晨检").click()
    page.get_by_role("dialog").get_by_role("button", name="示例甲").click()
    submit(page, "为示例甲提交")
    expect(page.get_by_role("link", name="代填下一位")).to_be_visible()

    page.goto(f"/admin/data/progress?form={check}")
    page.get_by_role("link", name="示例乙").click()
    submit(page, "为示例乙提交")
    assert {row["subjectId"] for row in admin.rows(check)} == {pupil.id for pupil in pupils}

    for query in ("", "?subjectId=999999"):
        page.goto(f"/f/u/{check}{query}")
        expect(page.get_by_text("这张表单不用你自己填")).to_be_visible()
        expect(page.get_by_role("button", name="提交")).to_have_count(0)
    press(page, "仍为我自己填写")
    expect(page.get_by_text("会记在你名下")).to_be_visible()
