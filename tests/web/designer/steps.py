"""What an author does in the designer."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.callers import ok
from tests.web.fill.steps import press
from tests.web.results.steps import dialog, open_tab


def labelled(within, label):
    return within.get_by_label(label, exact=True)


def start_from(page, name):
    press(page.locator("#page-actions"), "新建表单")
    dialog(page).get_by_role("button", name=name).click()
    return dialog(page)


def add_colleague(page, name, level=None):
    """On the sharing tab."""
    labelled(page, "添加同事").fill(name)
    page.locator(".found-staff").get_by_role("button", name=name).dblclick()
    if level:
        labelled(page, f"{name}的权限").select_option(label=level)


def paste(box, text):
    """Over all that the box holds."""
    box.select_text()
    box.evaluate(
        """(box, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


class Design:
    """A form that is open in the designer."""

    def __init__(self, page, author, uuid=None):
        page.locator(".workbench").wait_for()
        self.page, self.author, self.uuid = page, author, uuid or urlsplit(page.url).path.rpartition("/")[2]
        self.editor = page.locator(".editor")
        self.phone = page.frame_locator(".preview iframe")
        self.state = page.locator(".save-state")

    def add(self, kind):
        press(self.page.get_by_role("region", name="添加题目"), kind)

    def block(self, name):
        return self.page.locator(".block-head", has=self.page.get_by_text(name, exact=True))

    def open(self, name, more=False):
        self.block(name).locator(".block-name").click()
        if more:
            self.show_more()

    def show_more(self):
        if self.editor.locator("details.more:not(.quiz)").get_attribute("open") is None:
            self.editor.get_by_text("显示条件与更多设置").click()

    def fill(self, **texts):
        for label, text in texts.items():
            labelled(self.editor, label).fill(text)

    def tab(self, name):
        open_tab(self.page, name)

    def expect_questions(self, *names):
        expect(self.page.locator(".members .block-name")).to_have_text(list(names))

    def review(self):
        """Opens the list of a published form's changed settings."""
        press(self.page, "查看并应用")
        return dialog(self.page)

    def apply(self):
        press(self.review(), "应用")

    def stored(self):
        return ok(self.author.get(f"admin/forms/{self.uuid}"))

    def saved(self):
        """The form on the server, once the page says that it is there."""
        expect(self.state).to_have_text("已保存")
        return self.stored()

    def fields(self):
        return [field for group in self.saved()["groups"] for field in group["fields"]]

    def start_publishing(self):
        press(self.page.locator("#page-actions"), "发布")
        return dialog(self.page)

    def publish(self):
        press(self.start_publishing(), "发布")
        expect(self.page.get_by_alt_text("填写链接的二维码")).to_be_visible()
        press(dialog(self.page), "关闭")
