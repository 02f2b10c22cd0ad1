"""A school's statistics, from the platform's form to the correction of a returned answer."""

from django.templatetags.static import static
from playwright.sync_api import expect

from forms_app.selectors.presets import preset_template
from identity.models.roles import Role
from tests.callers import ok
from tests.factories import SchoolFactory
from tests.project.bureau.conftest import share
from tests.web.fill.steps import assert_usable, box, press, submit, text_of
from tests.web.pages import PHONE

SHEET = (
    "示例学校各年级情况\t\t\t\t\r\n"
    "序号\t年级\t学生数（人）\t班级数\t班主任\r\n"
    "1\t一年级\t１２０\t3\t示例甲\r\n"
    "2\t二年级\t约九十\t2\t示例乙\r\n"
    "\t合计\t210\t5\t\r\n"
)


def publish(root, **settings):
    groups, settings = preset_template("school-statistics").groups, {"oncePer": "school"} | settings
    return root.publish(school=0, name="示例统计", audience=["TEACHER"], groups=groups, settings=settings)


def test_a_named_clerk_pastes_the_rows_and_the_head_corrects_them(visit, super_admin, admin, person):
    form = publish(super_admin)
    clerk, head = person(Role.TEACHER, name="示例干事"), person(Role.LEADER, name="示例校长")

    page = visit(admin, f"/f/u/{form}", PHONE)
    press(page, "指定填报人")
    page.get_by_role("searchbox").fill("干事")
    page.get_by_role("dialog").get_by_text("示例干事").click()
    expect(page.get_by_role("button", name="示例干事")).to_be_visible()

    page = visit(clerk, f"/f/u/{form}", PHONE)
    for key, text in (("grade", "学前班"), ("classes", "1"), ("pupils", "30")):
        text_of(page, key).fill(text)
    page.get_by_role("button", name="从 Excel / WPS 粘贴").dblclick()
    page.get_by_label("从电子表格复制的内容").fill(SHEET)
    for said in ("识别出 2 行", "不读取的列：序号 · 班主任", "粘贴的第 4 行，学生数：“约九十”", "合计 210 5"):
        expect(page.get_by_role("dialog")).to_contain_text(said)
    assert_usable(page)
    press(page, "加在后面")
    expect(box(page, "pupils").last).to_contain_text("约九十")
    text_of(page, "pupils").last.fill("90")
    for key, text in (
        ("staff", "20"),
        ("teachers", "16"),
        ("contact_name", "示例"),
        ("contact_phone", "13800000000"),
    ):
        text_of(page, key).fill(text)
    submit(page)
    [sent] = admin.rows(form)
    assert [tuple(row.values()) for row in sent["values"]["grades"]] == [
        ("学前班", 1, 30),
        ("一年级", 3, 120),
        ("二年级", 2, 90),
    ]

    ok(
        super_admin.post(
            "admin/data/status", answerId=sent["answerId"], status="rejected", remark="教师数有误"
        )
    )
    page = visit(head, "/", PHONE)
    expect(page.get_by_role("link", name="示例统计")).to_have_count(1)
    page.goto(f"/f/u/{form}")
    expect(page.get_by_text("教师数有误")).to_be_visible()
    page.get_by_role("link", name="去修改").click()
    text_of(page, "teachers").fill("18")
    press(page, "重新提交")
    expect(page.get_by_role("button", name="更正本校的填报")).to_be_visible()
    [corrected] = admin.rows(form)
    assert (corrected["status"], corrected["values"]["teachers"]) == ("pending", 18)


def test_the_platform_picks_schools_and_the_bureau_reminds_them(visit, super_admin, person):
    first, second, other = (SchoolFactory(name=f"示例{name}校") for name in "甲乙丙")
    leader = person(Role.BUREAU, school=SchoolFactory(name="示例教育局"))
    done, late = (person(Role.LEADER, school=each) for each in (first, second))
    form = super_admin.publish(school=0, settings={"oncePer": "school"})
    ok(share(super_admin, form, leader, "handle", [first.id, second.id, other.id]))
    done.answer(form, note="好")

    page = visit(super_admin, "/admin/", PHONE)
    switch = "url => import(url).then(({ api }) => api.post('me/school', { schId: 0 }))"
    page.evaluate(switch, static("web/lib/api.js"))
    page.goto(f"/admin/forms/{form}")
    page.get_by_text("设置", exact=True).first.click()
    for school in (first, second):
        page.get_by_label(school.name).check()
    page.get_by_role("button", name="应用").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("示例甲校和示例乙校")
    page.get_by_role("dialog").get_by_role("button", name="应用").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("新的设置已生效")).to_be_visible()

    page = visit(leader, f"/admin/data/progress?form={form}", PHONE)
    expect(page.locator(".school-states li")).to_contain_text(["示例乙校未填报", "示例甲校"])
    expect(page.get_by_text("示例丙校")).to_have_count(0)
    assert_usable(page)
    press(page, "提醒未完成的学校")
    press(page, "发送提醒")
    expect(page.get_by_text("本次提醒了 1 所学校")).to_be_visible()
    assert [len(ok(each.get("reminders"))["items"]) for each in (done, late)] == [0, 1]
