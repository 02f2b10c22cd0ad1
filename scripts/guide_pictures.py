"""Retake the pictures of the teachers' guide in a new demo school. Needs Chromium and a Chinese font.

Run it as `python -m scripts.guide_pictures`, and look at the pictures before you commit them.
"""

import re
import shutil
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.process import ROOT, ServeProcess

PICTURES = ROOT / "web/static/web/guide"
WIDTH, HEIGHT, MARGIN = 390, 844, 16
OUTLINE = "element => Object.assign(element.style, { outline: '3px solid #e11', outlineOffset: '3px' })"
CENTRE = "element => element.scrollIntoView({ block: 'center' })"
SHOWN_ADDRESS = "http://forms.school.example"
"""What the pages print in a link. The browser opens only the link's path."""


class Demo(ServeProcess):
    command = "demo"

    def log_in(self, browser: Browser, name: str) -> Page:
        page = browser.new_page(
            base_url=self.url,
            locale="zh-CN",
            viewport={"width": WIDTH, "height": HEIGHT},
            device_scale_factor=2,
            is_mobile=True,
        )
        page.goto("/login")
        page.get_by_label("登录名").fill(name)
        page.get_by_label("密码").fill(re.findall(r"the password (\w+)", self.log.read_text())[0])
        button(page, "登录").click()
        page.wait_for_url("/")
        return page


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True).first


def take(name: str, *outlined: Locator, start: Locator | None = None, end: Locator | None = None) -> None:
    """The screen from `start` (or its top) down to `end` (or the last thing outlined)."""
    page = outlined[0].page
    for element in outlined:
        element.evaluate(OUTLINE)
    page.wait_for_load_state("networkidle")
    top = start.bounding_box()["y"] - MARGIN if start else 0
    last = (end or outlined[-1]).bounding_box()
    picture = page.screenshot(
        clip={"x": 0, "y": top, "width": WIDTH, "height": last["y"] + last["height"] + MARGIN - top},
        style=".fc-toasts { opacity: 0 }",
        animations="disabled",
    )
    Image.open(BytesIO(picture)).save(PICTURES / f"{name}.webp", quality=80, method=6)
    for element in outlined:
        element.evaluate("element => element.style.outline = ''")


def design(page: Page) -> None:
    page.get_by_role("main").get_by_role("link", name="进入管理后台").click()
    button(page, "新建表单").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="空白表单").click()
    dialog.get_by_label("表单名称").fill("家长会回执")
    dialog.get_by_label("家长", exact=True).check()
    take("create", dialog.locator("label", has_text="家长"), button(dialog, "创建"), start=dialog, end=dialog)
    button(dialog, "创建").click()

    button(page, "单选").click()
    for label, text in {"题目": "能否参加家长会", "选项 1": "参加", "选项 2": "不能参加"}.items():
        page.locator(".editor").get_by_label(label, exact=True).fill(text)
    button(page, "删除选项 3").click()
    page.get_by_label("必填").check()
    take("question", button(page, "单选"), page.locator("label", has_text="必填"))
    open_tab(page, "设置")
    page.get_by_label("每人填写次数").select_option(label="每人一次")


def publish(page: Page) -> str:
    """Gives the path of the form's link."""
    button(page, "发布").click()
    button(page.get_by_role("dialog"), "发布").click()
    take("link", button(page, "复制链接"), end=page.get_by_role("link", name="打开表单"))
    return urlsplit(page.get_by_label("填写链接", exact=True).input_value()).path


def answer(page: Page, link: str) -> None:
    page.goto(link)
    page.get_by_label("参加", exact=True).check()
    page.get_by_role("button", name="提交").click()
    page.get_by_text("提交成功").wait_for()
    page.close()


def open_tab(page: Page, name: str) -> None:
    page.locator("#form-tabs").get_by_role("link", name=name).click()


def follow_up(page: Page) -> None:
    page.goto("/admin/")
    collection = page.get_by_role("link", name="家长会回执").first
    take("console", button(page, "新建表单"), collection, end=page.get_by_role("link", name="交叉表").first)
    collection.click()
    open_tab(page, "进度")
    names = page.locator(".names li")
    take("progress", button(page, "提醒未填写的人"), button(page, "复制名单发群"), end=names.nth(3))
    open_tab(page, "答卷")
    tools = [button(page, name) for name in ("打印全部", "导出", "常用视图")]
    take("answers", *tools, end=page.locator(".answers tbody tr").nth(1))


def share(page: Page) -> None:
    open_tab(page, "共享")
    readers, shares = (page.get_by_role("region", name=name) for name in ("谁能看到", "共享给同事"))
    shares.get_by_role("searchbox").fill("红枫")
    shares.get_by_role("button", name="红枫老师").click()
    shares.evaluate(CENTRE)
    take("share", shares.get_by_label("红枫老师的权限"), button(shares, "保存"), start=shares, end=shares)
    button(shares, "保存").click()
    readers.get_by_text("红枫老师").wait_for()
    readers.evaluate(CENTRE)
    take("readers", readers, start=readers)


def morning_check(page: Page) -> None:
    others = page.locator(".for-others")
    others.locator("summary").click()
    check = others.get_by_role("link", name="每日健康晨检")
    take("fill", others.get_by_text("代填", exact=True), check.locator("strong"), end=check)
    page.goto("/admin/forms")
    page.get_by_role("link", name="每日健康晨检").click()
    open_tab(page, "交叉表")
    usual = page.get_by_role("link", name="本周每天").locator("..")
    take("pivot", usual, button(page, "导出 Excel"), end=page.get_by_role("row").nth(5))


def decide(page: Page) -> None:
    page.goto("/")
    page.get_by_role("link", name="学生请假申请").last.click()
    buttons = [button(page, name) for name in ("驳回", "退回", "同意")]
    buttons[0].wait_for()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    take("decide", *buttons, start=page.get_by_text("班主任审批").last)


def take_all(log_in: Callable[[str], Page]) -> None:
    teacher = log_in("teacher2@1")
    design(teacher)
    link = publish(teacher)
    for seat in range(1, 5):
        answer(log_in(f"p202602{seat:02d}@1"), link)
    follow_up(teacher)
    share(teacher)
    decide(teacher)
    morning_check(log_in("teacher@1"))


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        env = {"FORMCENTER_DATA_DIR": folder, "FORMCENTER_BASE_URL": SHOWN_ADDRESS, "DATABASE_URL": ""}
        with Demo("--processes", "1", env=env, log=Path(folder, "log")) as demo:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            take_all(partial(demo.log_in, browser))


if __name__ == "__main__":
    main()
