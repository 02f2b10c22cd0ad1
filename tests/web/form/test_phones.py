"""What phones, old ones too, give a form: photos, weak signals, fingers and pickers."""

from io import BytesIO
from random import Random

from django.templatetags.static import static
from PIL import Image, ImageOps
from playwright.sync_api import expect

from tests.answers.files.photos import photo, photo_of_200_megapixels, red_corners
from tests.factories import field
from tests.web.fill.steps import assert_usable, attach, box, picture, press, submit, text_of, values_of
from tests.web.pages import PHONE
from tests.web.results.steps import open_answer

LANDSCAPE = PHONE | {"viewport": {"width": 568, "height": 260}}
WITHOUT_POINTER_EVENTS = """() => {
    delete window.PointerEvent;
    const drop = (event) => event.stopPropagation();
    for (const name of ["pointerdown", "pointermove"]) addEventListener(name, drop, true);
}"""
SHRINK = """async ([module, photos]) => {
    const { shrunk } = await import(module);
    const results = photos.map(async (bytes) => {
        const file = new File([new Uint8Array(bytes)], "a.jpg");
        const { blob } = await shrunk(file, bytes.length - 1, () => true);
        return blob === file ? null : [...new Uint8Array(await blob.arrayBuffer())];
    });
    return Promise.all(results);
}"""


def picked(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def stored(admin, file):
    return admin.get(f"file/{file['id']}").getvalue()


def test_any_photo_is_sent_small_and_staff_see_it_but_a_bad_one_is_refused_when_picked(visit, admin, student):
    noise = BytesIO()
    Image.frombytes("L", (1200, 900), Random(1).randbytes(1200 * 900)).save(noise, "PNG")
    large = photo("JPEG", (3200, 2400))
    form = admin.publish(
        field("photos", "image", maxSize=10**7),
        field("small", "image", maxSize=400_000),
        field("scan", "upload", accept=[".jpg", ".pdf"]),
    )
    page = visit(student, f"/f/u/{form}", PHONE)
    expect(box(page, "scan").locator("input").first).to_have_attribute(
        "accept", "*/*,image/jpeg,application/pdf,.jpg,.pdf"
    )

    attach(page, "photos", picked("坏.jpg", large[: len(large) // 2]))
    expect(box(page, "photos").get_by_role("listitem")).to_contain_text("不是图片")
    expect(page.get_by_role("button", name="重试")).to_have_count(0)
    press(page, "移除 坏.jpg")
    attach(page, "photos", picked("甲.HEIC", photo("HEIF")), picked("乙.jpg", photo_of_200_megapixels()))
    attach(page, "small", picked("丙.png", noise.getvalue()))
    attach(page, "scan", picked("丁.jpg", large))
    expect(page.locator("img.fc-thumb")).to_have_count(4)
    expect(page.locator("img.fc-thumb").first).to_have_js_property("naturalWidth", 64)
    submit(page)

    [values] = values_of(admin, form)
    (_heic, vast), [small], [scan] = values["photos"], values["small"], values["scan"]
    assert Image.open(BytesIO(stored(admin, vast))).size == (2582, 1936)
    assert small["fileName"] == "丙.jpg"
    assert stored(admin, scan) == large

    staff = visit(admin, f"/admin/data?form={form}")
    open_answer(staff).get_by_role("link", name="甲.HEIC").first.click()
    expect(staff.locator("img.fc-picture")).to_have_js_property("naturalWidth", 64)


def test_a_shrunk_photo_is_upright_however_the_phone_was_held(visit, student):
    photos = [photo("JPEG", orientation=turn, comment=bytes(2000)) for turn in range(1, 9)]

    results = visit(student, "/").evaluate(
        SHRINK, [static("web/form/uploads/photos.js"), list(map(list, photos))]
    )

    def seen(content):
        image = ImageOps.exif_transpose(Image.open(BytesIO(bytes(content))))
        return image.size, red_corners(image)

    assert list(map(seen, results)) == list(map(seen, photos))


def test_an_upload_that_hangs_says_so_frees_the_form_and_is_tried_again(visit, admin, student):
    form = admin.publish(field("photos", "image"))
    page, held = visit(student, f"/f/u/{form}", PHONE), []
    page.clock.install()
    page.route("**/file/upload", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/file/upload"):
        attach(page, "photos", picture())
    press(page, "提交")

    page.clock.fast_forward(15_000)

    expect(page.get_by_role("listitem")).to_contain_text("信号不好")
    expect(page.get_by_role("button", name="重试")).to_be_focused()
    assert_usable(page)
    press(page, "重试")
    submit(page)
    held[0].abort()
    assert [file["fileName"] for file in values_of(admin, form)[0]["photos"]] == ["照片.png"]


def test_an_old_iphone_on_its_side_signs_picks_a_time_and_gets_a_tables_defaults(visit, admin, student):
    columns = [field("item", required=True), field("count", "number", default=1)]
    form = admin.publish(
        field("name", required=True),
        field("when", "datetime", max="2027-03-01T07:30"),
        field("rows", "table", columns=columns),
        field("untouched", "table", columns=columns),
        field("sign", "signature", required=True),
    )
    page = visit(student, f"/f/u/{form}", LANDSCAPE)
    page.evaluate(WITHOUT_POINTER_EVENTS)

    text_of(page, "name").fill(" \u3000")
    press(page, "提交")
    expect(box(page, "name")).to_contain_text("请填写此项")
    text_of(page, "name").fill("示例")
    box(page, "when").locator("input").fill("2027-03-01T07:30:15.123")
    expect(text_of(box(page, "untouched"), "count")).to_have_value("1")
    text_of(box(page, "rows"), "item").fill("粉笔")

    press(page, "点击签名")
    pad = page.get_by_role("img", name="在此签名")
    for whole in (pad, page.get_by_role("button", name="确认签名")):
        expect(whole).to_be_in_viewport(ratio=1)
    area, finger = pad.bounding_box(), page.context.new_cdp_session(page)
    assert abs(area["width"] / area["height"] - 800 / 480) < 0.03
    for kind, part in [("touchStart", 0.1), ("touchMove", 0.5), ("touchMove", 0.9), ("touchEnd", None)]:
        points = (
            [{"x": area["x"] + area["width"] * part, "y": area["y"] + area["height"] * part}] if part else []
        )
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    press(page, "确认签名")
    submit(page)

    [values] = values_of(admin, form)
    signature = Image.open(BytesIO(stored(admin, values.pop("sign")[0]))).convert("L")
    assert [signature.getpixel(point) < 128 for point in [(640, 384), (640, 96)]] == [True, False]
    assert values == {"name": "示例", "when": "2027-03-01T07:30", "rows": [{"item": "粉笔", "count": 1}]}
