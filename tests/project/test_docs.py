import re

from benchmarks.process import ROOT

INDEX = ROOT / "docs/README.md"
READMES = [ROOT / "README.md", ROOT / "README.zh-CN.md"]
MANUAL = set(ROOT.glob("docs/**/*.md"))
PAGES = [*READMES, ROOT / "CHANGELOG.md", *MANUAL, *ROOT.glob("client/*.md"), *ROOT.glob("examples/*/*.md")]


def prose(page):
    """Without code blocks, where a comment would pass for a heading."""
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"\s]+)', prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def linked_from(page):
    return {file for file, _ in links(page)}


def test_every_link_leads_somewhere():
    assert [
        f"{page.relative_to(ROOT)}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ] == []


def test_the_index_lists_every_page():
    assert MANUAL - linked_from(INDEX) == {INDEX}


def test_each_readme_leads_to_the_other_and_to_the_index():
    english, chinese = READMES

    assert {chinese, INDEX} <= linked_from(english)
    assert {english, INDEX} <= linked_from(chinese)


def test_every_setting_is_described():
    read = set(re.findall(r'env\.\w+\("(\w+)"', (ROOT / "formcenter/settings.py").read_text()))

    assert "DATABASE_URL" in read
    assert read - set(re.findall(r"`(\w+)`", prose(ROOT / "docs/server/configuration.md"))) == set()
