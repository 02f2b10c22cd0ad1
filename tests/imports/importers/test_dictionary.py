from imports.importers import dictionary
from tests.callers import ok, refusal
from tests.factories import options
from tests.imports.sheets import counts, imported, problems, upload, workbook


def items(caller, code="clubs"):
    return [(item["value"], item["label"]) for item in ok(caller.get(f"admin/dicts/{code}"))["items"]]


def test_a_new_code_makes_a_dictionary_whose_values_may_be_its_labels(admin):
    job = imported(admin, "dictionary", workbook([["名称", "代码"], ["美术"], ["合唱", 7]]), "clubs")

    assert (counts(job), items(admin)) == ({"added": 2}, [("美术", "美术"), ("7", "合唱")])


def test_items_are_added_or_relabelled_and_never_removed(admin):
    ok(admin.post("admin/dicts", code="clubs", name="社团", items=options("a", "b", "c")))
    sheet = "Value,Label\nd,丁\nb,乙\n,选项a\n"

    assert counts(imported(admin, "dictionary", sheet, "clubs")) == {"added": 1, "updated": 1, "unchanged": 1}
    assert counts(imported(admin, "dictionary", sheet, "clubs")) == {"unchanged": 3}
    assert items(admin) == [("a", "选项a"), ("b", "乙"), ("c", "选项c"), ("d", "丁")]
    assert ok(admin.get("admin/dicts/clubs"))["revision"] == 2


def test_every_bad_row_is_named(admin, monkeypatch):
    monkeypatch.setattr(dictionary, "MAX_OPTIONS", 2)

    job = imported(admin, "dictionary", f"值,名称\na,甲\na,乙\nb,\n{'x' * 300},丙\nc,丁\nd,戊\n", "clubs")

    assert list(problems(job)) == ["A3", "B4", "A5", "7"]
    assert refusal(admin.get("admin/dicts/clubs"))[0] == 404


def test_a_school_cannot_import_into_the_platforms_dictionary(admin, super_admin):
    ok(super_admin.post("admin/dicts?schId=0", code="clubs", name="社团", items=options("a")))

    assert refusal(upload(admin, "dictionary", "名称\n甲\n", "clubs"))[2] == "platform_read_only"
    assert refusal(upload(admin, "dictionary", "名称\n甲\n", "not a code"))[2] == "invalid_input"


def test_a_failed_formula_is_no_label_but_none_is(admin):
    job = imported(admin, "dictionary", "名称,值\n无,0\n#N/A,1\n", "allergies", skipBadRows=True)

    assert (counts(job), list(problems(job))) == ({"added": 1, "skipped": 1}, ["A3"])
