import re

from benchmarks.process import ROOT

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *ROOT.glob("docs/**/*.md"),
    *ROOT.glob("client/*.md"),
    *ROOT.glob("examples/*/*.md"),
]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    assert [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ] == []


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/**/*.md")) - {file for file, _ in links(ROOT / "README.md")} == set()


def test_every_setting_is_described():
    read = set(re.findall(r'env\.\w+\("(\w+)"', (ROOT / "formcenter/settings.py").read_text()))

    assert "DATABASE_URL" in read
    assert read - set(re.findall(r"`(\w+)`", (ROOT / "docs/server/configuration.md").read_text())) == set()
