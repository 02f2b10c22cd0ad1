import json

import requests

from tests.callers import ok
from tests.web.fill.steps import press
from tests.web.pages import WECHAT


def test_the_definition_and_the_qr_code_reach_a_downloader_without_the_cookie(visit, admin, settings):
    settings.BASE_URL = "http://forms.example"
    form = admin.publish(code="trip", name="春游")
    page = visit(admin, "/admin/forms", WECHAT)

    def handed_over(button):
        with page.expect_download() as started:
            press(page, button)
        return started.value.suggested_filename, requests.get(started.value.url, timeout=20).content

    page.locator("#app .menu summary").click()
    name, content = handed_over("下载表单定义")
    assert (name, json.loads(content)) == ("trip.form.json", ok(admin.get(f"admin/forms/{form}/definition")))

    page.goto(f"/admin/forms/{form}")
    press(page, "链接和二维码")
    assert handed_over("下载二维码") == ("trip.png", admin.get(f"admin/forms/{form}/qr").getvalue())
