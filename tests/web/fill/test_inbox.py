"""The inbox on the home page, and the pages on which requests are decided."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from identity.models.roles import Role
from tests.callers import ok
from tests.factories import MembershipFactory, field
from tests.notifications.families import seat
from tests.web.fill.steps import assert_usable, box, lose_the_reply, press
from tests.web.pages import PHONE

BY_CLASS_TEACHER = {"name": "班主任审批", "by": "classTeacher"}


@pytest.fixture
def leave(admin, person, teacher):
    """A class whose teacher has no right, and a form that goes to her."""
    pupils = [person(Role.STUDENT, name=name) for name in ("示例甲", "示例乙", "示例丙")]
    seat("一班", *pupils, teacher=teacher)
    settings = {"steps": [BY_CLASS_TEACHER], "allowEdit": True}
    form = admin.publish(field("why", sensitive=True), name="请假", audience=["STUDENT"], settings=settings)
    requests = [ok(pupil.submit(form, {"why": f"理由{n}"}))["answerId"] for n, pupil in enumerate(pupils)]
    return SimpleNamespace(form=form, pupils=pupils, requests=requests)


def detail(caller, answer):
    return ok(caller.get("answer/detail", answerId=answer))


def decide(caller, answer, decision, **more):
    revision = detail(caller, answer)["revision"]
    return ok(caller.post("answer/decide", answerId=answer, revision=revision, decision=decision, **more))


def states(leave):
    return [detail(*each)["review"]["state"] for each in zip(leave.pupils, leave.requests, strict=True)]


def follow(page, name):
    page.get_by_role("link", name=name).click()


def test_a_teacher_goes_through_her_requests_and_a_pupil_finds_the_returned_one(
    visit, teacher, leave, browser_errors
):
    browser_errors.allow("status of 409", "ERR_FAILED")
    page = visit(teacher, "/", PHONE)
    expect(page.get_by_role("heading", level=2).first).to_have_text("待我审批 3")
    assert_usable(page)
    follow(page, "示例甲")
    expect(box(page, "why")).to_contain_text("理由0")

    page.route("**/answer/decide", lose_the_reply, times=1)
    page.get_by_role("button", name="同意").dblclick()
    expect(page.get_by_role("alert").first).to_contain_text("已同意：示例甲")
    expect(box(page, "why")).to_contain_text("理由1")
    page.go_back()
    expect(page.get_by_text("你已同意")).to_be_visible()
    follow(page, "下一份：示例乙")
    page.get_by_label("意见").fill("请附病假条")
    page.reload()
    expect(box(page, "why")).to_contain_text("理由1")
    ok(leave.pupils[1].post("answer/edit", answerId=leave.requests[1], values={"why": "改过的理由"}))
    press(page, "同意")
    expect(page.get_by_role("alert").first).to_contain_text("申请内容被修改过")
    expect(box(page, "why")).to_contain_text("改过的理由")
    press(page, "退回")
    assert_usable(page)
    page.get_by_role("dialog").get_by_role("button", name="退回").click()
    expect(page.get_by_role("alert").first).to_contain_text("已退回：示例乙")
    expect(page.get_by_text("还有 1 份")).to_be_visible()
    expect(page.get_by_label("意见")).to_be_empty()
    press(page, "English")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    expect(box(page, "why")).to_contain_text("理由2")
    assert states(leave) == ["approved", "returned", "waiting"]

    home = visit(leave.pupils[1], "/", PHONE)
    expect(home.get_by_role("heading", level=2).first).to_have_text("通知 1")
    expect(home.get_by_role("link", name="请附病假条")).to_have_count(1)
    follow(home, "请修改后重新提交")
    home.wait_for_url(f"**/a/{leave.requests[1]}")
    assert ok(leave.pupils[1].get("inbox"))["unread"] == 0

    ok(leave.pupils[1].post("answer/edit", answerId=leave.requests[1], values={"why": "已附病假条"}))
    page.goto(f"/requests/{leave.requests[1]}")
    expect(page.locator(".request-heading")).to_contain_text("请附病假条")


def test_a_run_of_taps_decides_one_request_and_opening_it_reads_its_notice(visit, teacher, leave):
    page = visit(teacher, f"/requests/{leave.requests[0]}", PHONE)
    approve = page.get_by_role("button", name="同意")
    expect(approve).to_be_enabled()
    place = approve.bounding_box()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    for _ in range(5):
        page.mouse.click(place["x"] + 20, place["y"] + 20)
        expect(box(page, "why")).to_contain_text("理由1")
        page.clock.run_for(500)
        expect(approve).to_be_disabled()
    page.clock.run_for(500)
    expect(approve).to_be_enabled()
    assert states(leave) == ["approved", "waiting", "waiting"]

    pupil = leave.pupils[0]
    assert ok(pupil.get("inbox"))["unread"] == 1
    own = visit(pupil, "/", PHONE)
    with own.expect_response("**/inbox/read"):
        own.goto(f"/a/{leave.requests[0]}")
    assert ok(pupil.get("inbox"))["unread"] == 0


def test_several_are_approved_as_they_were_shown_and_each_failure_is_named(
    visit, admin, teacher, person, leave, browser_errors
):
    browser_errors.allow("status of 404")
    worker = person(Role.TEACHER, name="示例师傅")
    steps = [BY_CLASS_TEACHER, {"name": "维修", "by": "assignee"}]
    repairs = admin.publish(field("what"), name="报修", audience=["STUDENT"], settings={"steps": steps})
    repair = ok(leave.pupils[0].submit(repairs, {"what": "灯坏了"}))["answerId"]
    page = visit(teacher, "/requests", PHONE)
    expect(box(page, "why").locator("dd")).to_have_text(["理由0", "理由1", "理由2"])
    assert_usable(page)
    ok(leave.pupils[1].post("answer/edit", answerId=leave.requests[1], values={"why": "改过的理由"}))
    ok(leave.pupils[2].post("answer/withdraw", answerId=leave.requests[2]))

    page.get_by_label("全选").check()
    press(page, "同意所选（3）")

    expect(page.get_by_role("heading", level=1)).to_have_text("已同意 1 份申请")
    expect(page.get_by_role("link", name="示例乙")).to_contain_text("被修改过")
    expect(page.get_by_role("link", name="示例丙")).to_contain_text("已被撤回")

    press(page, "继续审批")
    follow(page, "报修")
    press(page, "同意")
    page.get_by_role("searchbox").fill("师傅")
    page.get_by_role("button", name="示例师傅").click()
    press(page, "同意")
    expect(page.get_by_role("alert").first).to_contain_text("已同意：示例甲的“报修” 等待示例师傅处理")
    assert detail(worker, repair)["review"]["waitingFor"] == [worker.id]


def test_someone_in_two_schools_is_led_to_the_request_from_the_other(teacher, leave, other_school, person):
    MembershipFactory(school=other_school, person=teacher.person, roles=[Role.SCHOOL_ADMIN])
    ok(teacher.post("me/school", schId=other_school.id))
    stranger, link = person(Role.TEACHER, school=other_school), f"/requests/{leave.requests[0]}"

    def data(caller, path):
        return caller.client.get(path).context["page_data"]

    assert [(each["id"], each["waiting"]) for each in data(teacher, "/")["waitingElsewhere"]] == [
        (teacher.school_id, 3)
    ]
    assert data(teacher, link)["switchTo"] == teacher.school_id
    assert data(stranger, link)["switchTo"] is None
    assert teacher.client.get("/admin/").context["waiting"] == 3
    assert person(Role.SCHOOL_ADMIN).client.get("/admin/").context["waiting"] == 0


def test_my_latest_decisions_are_listed_while_i_may_open_their_requests(teacher, admin, leave):
    def listed(caller):
        return [item["answerId"] for item in ok(caller.get("answer/decided"))["items"]]

    first, second, third = leave.requests
    decide(teacher, second, "approve")
    decide(teacher, first, "reject")
    decide(teacher, third, "return", comment="请补充")
    ok(leave.pupils[2].post("answer/withdraw", answerId=third))

    assert listed(teacher) == [first, second]
    assert "理由" not in teacher.get("answer/decided").text
    assert listed(admin) == listed(leave.pupils[0]) == []

    teacher.person.memberships.get().roles.update(role=Role.PARENT)
    assert listed(teacher) == []
    assert teacher.get("answer/detail", answerId=first).status_code == 403
