"""Which files a page loads, in how many rounds, and across an upgrade."""

import json
import re
import runpy
from urllib.parse import urlsplit

import pytest
from django.templatetags.static import static
from playwright.sync_api import expect

from benchmarks.process import ROOT
from formcenter.assets import files
from formcenter.assets.sources import read_sources, with_imports
from forms_app.fields.registry import FIELD_TYPES
from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field, options
from tests.forms_app.drafting import condition
from tests.web.fill.steps import box, press, submit, text_of, values_of
from tests.web.pages import PHONE
from web.fill.renderers import ALL_RENDERERS, modules_by_type

TYPED = "写了一半"
LOADED = "performance.getEntriesByType('resource').map(entry => [entry.name, entry.transferSize])"


def renderers_in(reply):
    assert reply.status_code == 200
    return set(re.findall(r'src="[^"]+/form/fields/(\w+)\.js"', reply.text))


def fetched(page):
    """The static files that did not come from the cache."""
    return {urlsplit(url).path for url, size in page.evaluate(LOADED) if size and "/static/" in url}


@pytest.fixture
def upgrade(monkeypatch):
    def to_next_release():
        sources = read_sources()
        sources["web/lib/dom.js"] += b"\nwindow.upgraded = true;"
        monkeypatch.setattr(files, "read_sources", lambda: sources)
        files.load.cache_clear()

    yield to_next_release
    files.load.cache_clear()


def test_every_type_has_a_module():
    assert modules_by_type(files.load()).keys() == set(FIELD_TYPES)


def test_every_console_page_that_draws_fields_loads_every_type():
    sources = files.load().sources
    entries = [name for name in sources if re.fullmatch(r"web/(?!fill/).*/(main|iframe)\.js", name)]
    drawing = [each for name in entries if "web/form/renderers.js" in (each := with_imports(sources, [name]))]

    assert drawing
    assert [modules[-1] for modules in drawing if ALL_RENDERERS not in modules] == []


@pytest.mark.parametrize(
    ("group", "pages"),
    [
        ("fill", ["fill"]),
        (
            "own",
            [
                "home",
                "my_answer",
                "lookup/main",
                "gate/main",
                "inbox/request",
                "inbox/several",
                "ratings/main",
                "ratings/totals",
            ],
        ),
    ],
)
def test_the_filling_pages_get_all_their_messages_and_not_the_consoles(group, pages):
    sources = files.load().sources
    messages_in = runpy.run_path(str(ROOT / "scripts/messages"))["script_messages"]
    modules = with_imports(sources, [ALL_RENDERERS, *(f"web/fill/{n}.js" for n in pages)])
    used = {text for name in modules for (_, _, text), _ in messages_in(sources[name].decode())}
    own, whole = (sources[f"messages/{each}.zh-hans.js"] for each in (group, "console"))

    assert [text for text in used if json.dumps(text)[1:].encode() not in own] == []
    assert len(own) < len(whole) / 3


def test_a_page_names_the_types_of_its_form_only_to_those_who_may_open_it(admin, student, person):
    table = field("rows", "table", columns=[field("day", "date")])
    form = admin.publish(field("note"), table, code="trip", audience=["STUDENT"])
    answer = ok(student.submit(form, {"note": TYPED}))["answerId"]
    outsider = person(Role.PARENT)

    for path in (f"/f/u/{form}", "/f/trip", "/f/trip?appCode=", f"/a/{answer}"):
        assert renderers_in(student.client.get(path)) == {"texts", "table", "dates"}
        assert renderers_in(outsider.client.get(path)) == set()

    admin.republish(form, field("note"), field("age", "number"))
    assert renderers_in(student.client.get("/f/trip")) == {"texts", "number"}
    assert renderers_in(student.client.get(f"/a/{answer}")) == {"texts", "table", "dates"}


@pytest.mark.parametrize("path", ["/", "/f/unknown", "/f/%00", f"/f/{'x' * 300}", "/f/a?appCode=%ff"])
def test_a_page_without_a_form_names_no_type(student, path):
    assert renderers_in(student.client.get(path)) == set()


def test_only_a_form_with_formulas_loads_their_code(admin, student):
    def logic_in(**settings):
        form = admin.publish(field("age", "number"), field("note") | settings)
        return set(re.findall(r'src="[^"]+/form/logic/(\w+)\.js"', student.client.get(f"/f/u/{form}").text))

    assert logic_in() == logic_in(showIf=condition("age", "gt", 3)) == {"evaluation"}
    offered = [option | {"showIf": condition("age", "gt", 3)} for option in options("a")]
    assert logic_in(readOnly=True) == logic_in(type="radio", options=offered) == {"evaluation", "formulas"}
    assert logic_in(showIf={"formula": "{age} > 3"}) == {"evaluation", "decimal", "functions"}
    assert logic_in(check={"formula": "{age} > 3"}) == {"evaluation", "decimal", "functions", "formulas"}


@pytest.mark.parametrize(("language", "most"), [("zh-hans", (129_089, 49_748)), ("en", (109_842, 44_101))])
def test_a_form_without_formulas_stays_within_its_bytes_of_script(admin, student, language, most):
    questions = [field("pick", "radio", options=options("a")), field("day", "date"), field("age", "number")]
    form = admin.publish(*questions, field("note", showIf=condition("pick", "eq", "a")))
    page = student.client.get(f"/f/u/{form}", headers={"Accept-Language": language}).text
    scripts = re.findall(r'<script[^>]* src="([^"]+)"', page)

    for encoding, limit in zip(("", "gzip"), most, strict=True):
        assert 0 < sum(len(files.static_reply(url, encoding).body) for url in scripts) <= limit


def test_a_first_visit_takes_one_round_and_a_second_fetches_no_file(visit, admin, student):
    path = f"/f/u/{admin.publish(field('note'))}"
    named = set(re.findall(r'(?:src|href)="(/static/[^"]+)"', student.client.get(path).text))

    page = visit(student, path, PHONE)
    expect(text_of(page, "note")).to_be_visible()

    assert fetched(page) == named
    assert len(named) <= 35
    assert {url for url in named if "/fields/" in url} == {static("web/form/fields/texts.js")}

    page.goto("about:blank")
    page.goto(path)
    expect(text_of(page, "note")).to_be_visible()
    assert fetched(page) == set()


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_an_open_page_gets_a_type_that_is_new_to_its_form(
    visit, admin, student, browser_errors, upgrade, is_upgraded
):
    browser_errors.allow("status of 409", *["status of 404"] * is_upgraded)
    form = admin.publish(field("note"))
    page = visit(student, f"/f/u/{form}", PHONE)
    text_of(page, "note").fill(TYPED)
    admin.republish(form, field("note"), field("rows", "table", columns=[field("age", "number")]))
    if is_upgraded:
        upgrade()

    press(page, "提交")
    box(page, "age").locator("input").fill("7")
    submit(page)

    assert page.evaluate("Boolean(window.upgraded)") is is_upgraded
    assert values_of(admin, form) == [{"note": TYPED, "rows": [{"age": 7}]}]


def test_a_page_whose_files_went_in_an_upgrade_reloads(visit, admin, student, browser_errors, upgrade):
    browser_errors.allow("status of 404", "MIME type")
    path = f"/f/u/{admin.publish(field('note'))}"
    old = student.client.get(path).text
    upgrade()
    page = visit(student, "/health", PHONE)
    page.route(path, lambda route: route.fulfill(body=old, content_type="text/html"), times=1)

    page.goto(path, wait_until="commit")

    expect(text_of(page, "note")).to_be_visible()
    assert page.evaluate("window.upgraded")


@pytest.mark.parametrize("file", ["fill/home.js", "fill/fill.css"])
def test_a_file_that_keeps_failing_causes_one_reload(visit, student, browser_errors, file):
    browser_errors.allow("ERR_FAILED", "favicon")
    page, loads = visit(student, "/health", PHONE), []
    page.route(f"**/{file}", lambda route: route.abort())
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request))

    page.goto("/", wait_until="commit")
    page.wait_for_function("() => performance.getEntriesByType('navigation')[0].type === 'reload'")
    page.wait_for_load_state("networkidle")

    assert len(loads) == 2


def test_a_designer_from_before_an_upgrade_reloads_rather_than_use_a_newer_preview(visit, admin, upgrade):
    page = visit(admin, f"/admin/forms/{admin.publish()}")
    expect(text_of(page.frame_locator("iframe"), "note")).to_be_visible()
    upgrade()

    with page.expect_event("load"):
        page.evaluate("document.querySelector('iframe').contentWindow.location.reload()")

    assert page.evaluate("window.upgraded")
