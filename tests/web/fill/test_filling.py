import pytest
from playwright.sync_api import expect

from forms_app.fields.registry import FIELD_TYPES
from identity.models.roles import Role
from tests.factories import field, options
from tests.notifications.families import seat
from tests.web.fill.every_type import FIELDS, MARKUP
from tests.web.fill.steps import (
    assert_usable,
    attach,
    box,
    expect_receipt,
    expect_saved_to_account,
    picture,
    press,
    submit,
    text_of,
    use_up_retries,
    values_of,
)
from tests.web.pages import DESKTOP, PHONE


def test_the_form_with_every_type_has_every_type():
    assert {spec["type"] for spec in FIELDS} == set(FIELD_TYPES)


def fill_every_type(page):
    typed = {
        "text": f"𠮷田 {MARKUP}",
        "textarea": "一\n二",
        "number": "０",
        "date": "2027-03-01",
        "datetime": "2027-03-01T07:30",
        "time": "09:30",
        "phone": "138 0013 8000",
        "email": "pupil＠example。org ",
        "idcard": "11010519491231002",
    }
    for key, text in typed.items():
        box(page, key).locator("input, textarea").fill(text)
    press(page, "末位输入 X")
    box(page, "select").get_by_role("combobox").select_option(label="选项b")
    for key, label in [
        ("radio", "选项a"),
        ("multiselect", "选项c"),
        ("multiselect", "选项a"),
        ("switch", "否"),
    ]:
        box(page, key).get_by_label(label).check()
    attach(page, "upload", {"name": "<b>说明.txt", "mimeType": "text/plain", "buffer": b"text"})
    attach(page, "image", picture())
    page.get_by_label("4 / 5").check()
    page.get_by_label("第 1 级").select_option(label="东区")
    page.get_by_label("第 2 级").select_option(label="一号楼")
    for row, label in [("选项r", "选项a"), ("选项s", "选项c")]:
        page.get_by_role("radiogroup", name=row).get_by_label(label).check()
    for label in ["选项c", "选项a"]:
        box(page, "ranking").get_by_role("button", name=label).click()

    press(page, "点击签名")
    pad = page.get_by_role("img", name="在此签名")
    pad.drag_to(pad, source_position={"x": 20, "y": 20}, target_position={"x": 200, "y": 90})
    press(page, "确认签名")

    press(page, "添加一行")
    text_of(page, "item").last.fill("粉笔")
    text_of(page, "count").last.fill("1,200")
    press(page, "选择人员")
    page.get_by_label("按姓名搜索").fill("示例教")
    page.get_by_role("dialog").get_by_role("button", name="示例教师").click()


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_type_is_filled_kept_sent_and_read_back(visit, admin, student, teacher, size):
    form = admin.publish(*FIELDS, code="every", name=f"登记 {MARKUP}")
    page = visit(student, "/", size)
    page.get_by_role("link", name=f"登记 {MARKUP}").click()

    fill_every_type(page)
    expect_saved_to_account(page)
    page.reload()
    expect(box(page, "person")).to_contain_text("示例教师")
    assert_usable(page)
    submit(page)

    [item] = admin.rows(form)
    files = {key: item["values"].pop(key)[0]["fileName"] for key in ("upload", "image", "signature")}
    assert files == {"upload": "<b>说明.txt", "image": "照片.png", "signature": "signature.png"}
    assert item["values"] == {
        "text": f"𠮷田 {MARKUP}",
        "textarea": "一\n二",
        "number": 0,
        "date": "2027-03-01",
        "datetime": "2027-03-01T07:30",
        "time": "09:30",
        "select": "b",
        "radio": "a",
        "multiselect": ["a", "c"],
        "switch": False,
        "rating": 4,
        "phone": "13800138000",
        "email": "pupil@example.org",
        "idcard": "11010519491231002X",
        "cascade": ["east", "e1"],
        "matrix": {"r": "a", "s": "c"},
        "ranking": ["c", "a"],
        "table": [{"item": "粉笔", "count": 1200}],
        "person": [teacher.id],
        "computed": f"𠮷田 {MARKUP}b",
    }
    expect(page.get_by_text(item["answerNo"])).to_be_visible()
    assert_usable(page)

    page.get_by_role("link", name="查看答卷").click()
    shown = {
        "note": f"请先阅读 {MARKUP}",
        "text": MARKUP,
        "number": "0 cm",
        "switch": "否",
        "cascade": "东区 / 一号楼",
        "person": "示例教师",
    }
    for key, text in shown.items():
        expect(box(page, key)).to_contain_text(text)
    assert_usable(page)
    page.get_by_role("link", name="照片.png").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 40)


def test_faults_appear_beside_their_fields_and_the_keyboard_alone_mends_them(
    visit, admin, student, browser_errors
):
    browser_errors.allow("status of 400")
    form = admin.publish(
        field("constructor", required=True),
        field("height", "number"),
        field("seat", pattern="[A-Z][0-9]"),
        field("rows", "table", columns=[field("count", "number", decimals=0)]),
        code="faults",
    )
    page = visit(student, "/f/faults", language="en")
    text_of(page, "height").fill("1,5")
    text_of(page, "seat").fill("nowhere")
    text_of(page, "count").fill("0.5")

    press(page, "Submit")
    expect(text_of(page, "constructor")).to_be_focused()
    expect(text_of(page, "constructor")).to_have_accessible_description("Please answer this question.")
    expect(box(page, "height")).to_contain_text("Enter a number")
    assert_usable(page)

    page.keyboard.type("Ada\n")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("1.5")
    page.get_by_role("button", name="Submit").press("Enter")
    expect(text_of(page, "seat")).to_be_focused()
    expect(text_of(page, "count")).to_have_attribute("aria-invalid", "true")

    text_of(page, "seat").fill("B2")
    text_of(page, "count").fill("3")
    page.get_by_role("button", name="Submit").press("Enter")
    expect(page.get_by_role("heading", name="Sent")).to_be_focused()
    assert values_of(admin, form) == [
        {"constructor": "Ada", "height": 1.5, "seat": "B2", "rows": [{"count": 3}]}
    ]


def test_an_upload_that_fails_is_tried_again_and_waited_for(visit, admin, student, browser_errors):
    browser_errors.allow("ERR_FAILED")
    form = admin.publish(field("photos", "image", maxItems=2, maxSize=1000), code="photos")
    page = visit(student, "/f/photos", PHONE)
    expect(page.get_by_role("button", name="拍照")).to_be_visible()
    page.route("**/file/upload", lambda route: route.abort())

    attach(page, "photos", picture(), picture("大.png") | {"buffer": bytes(1001)}, picture("多.png"))
    expect(box(page, "photos")).to_contain_text("其余文件未添加")
    expect(page.get_by_role("listitem").filter(has_text="大.png")).to_contain_text("不超过")
    press(page, "移除 大.png")
    use_up_retries(page)
    press(page, "提交")
    expect(box(page, "photos")).to_contain_text("尚未上传成功")

    held = []
    page.route("**/file/upload", lambda route: held.append(route))
    press(page, "重试")
    expect(page.get_by_role("progressbar", name="照片.png")).to_be_visible()
    press(page, "提交")
    expect(page.get_by_role("button", name="正在等待文件上传")).to_be_visible()
    held[0].continue_()

    expect_receipt(page)
    assert [file["fileName"] for file in values_of(admin, form)[0]["photos"]] == ["照片.png"]


def test_a_manager_fills_for_someone_found_by_name(visit, admin, student):
    form = admin.publish(code="note")
    page = visit(admin, "/f/note", PHONE)
    text_of(page, "note").fill("代填")

    press(page, "其他人…")
    page.get_by_label("按姓名搜索").fill("学生")
    expect(page.get_by_role("button", name="示例学生")).to_be_visible()
    assert_usable(page)
    press(page, "示例学生")
    expect(page.get_by_role("button", name="为示例学生提交")).to_be_visible()
    page.reload()
    submit(page, "为示例学生提交")

    [item] = admin.rows(form)
    assert (item["submitterId"], item["subjectId"], item["values"]) == (
        admin.id,
        student.id,
        {"note": "代填"},
    )


def test_a_pupil_picks_a_classmate_without_a_number_and_is_told_whom_they_can_find(
    visit, admin, person, student
):
    seat("1班", student, person(Role.STUDENT, name="示例同桌"))
    seat("2班", person(Role.STUDENT, name="示例外班"))
    page = visit(student, f"/f/u/{admin.publish(field('partner', 'person'))}", PHONE)

    box(page, "partner").get_by_role("button").click()
    page.get_by_label("按姓名搜索").fill("示例外班")
    expect(page.get_by_text("只能找到教职工、家人和同班同学")).to_be_visible()
    page.get_by_label("按姓名搜索").fill("示例同桌")
    expect(page.locator(".fc-option")).to_have_text(["示例同桌1班"])


def test_a_huge_form_draws_only_the_options_in_sight(visit, admin, student):
    many = options(*map(str, range(5000)))
    lists = [field(kind, kind, options=many) for kind in ("select", "radio", "multiselect")]
    form = admin.publish(*lists, *(field(f"text{n}") for n in range(197)), code="huge")
    page = visit(student, "/f/huge", PHONE)

    box(page, "select").get_by_role("button", name="请选择").click()
    page.get_by_role("dialog").get_by_label("搜索").fill("４９９９")
    press(page, "选项4999")
    box(page, "multiselect").get_by_role("button", name="显示更多").click()
    page.get_by_label("选项99", exact=True).check()
    assert box(page, "multiselect").bounding_box()["height"] < page.viewport_size["height"]
    box(page, "multiselect").get_by_label("搜索").fill("4321")
    page.get_by_label("选项4321").check()

    assert page.locator("*").count() < 2000
    submit(page)
    assert values_of(admin, form) == [{"select": "4999", "multiselect": ["99", "4321"]}]


def test_a_scale_of_five_fits_one_line_of_a_phone_and_the_camera_is_at_hand(visit, admin, student):
    labels = ("很不符合", "不太符合", "一般", "比较符合", "非常符合")
    scale = [{"value": str(step), "label": label} for step, label in enumerate(labels)]
    form = admin.publish(field("scale", "matrix", rows=options("r"), options=scale), field("photo", "image"))
    page = visit(student, f"/f/u/{form}", PHONE)

    with page.expect_file_chooser() as camera:
        press(page, "拍照")

    assert camera.value.element.get_attribute("capture") == "environment"
    assert len({page.get_by_label(label, exact=True).bounding_box()["y"] for label in labels}) == 1
