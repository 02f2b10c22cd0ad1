import pytest

from forms_app.fields.types.cascade_and_matrix import branches
from imports.importers import dictionary
from tests.callers import ok, refusal
from tests.factories import options
from tests.imports.sheets import checked, counts, imported, problems, started, upload, uploaded, workbook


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


def paths(caller):
    found = branches(ok(caller.get("admin/dicts/clubs"))["items"])
    return ["/".join(each["value"] for each in path) + "!" * path[-1].get("disabled", 0) for path in found]


@pytest.mark.parametrize(
    "sheet",
    [
        "名称,上级,停用\n高一,,\n1班,高一,\n2班,高一,是\n高二,,\n1班,高二,否\n",
        "名称,上级,停用\n1班,高一,\n2班,高一,停用\n1班,高二,\n高一,0,\n高二,0,\n",
        "一级,二级,是否停用\n高一,1班,\n,2班,√\n高二,1班,\n",
        "Level 1,Label,Disabled\n高一,1班,\n高一,2班,yes\n高二,1班,\n",
    ],
)
def test_levels_come_from_a_column_of_parents_or_from_a_column_each(admin, sheet):
    imported(admin, "dictionary", sheet, "clubs")

    assert paths(admin) == ["高一", "高一/1班", "高一/2班!", "高二", "高二/1班"]
    assert list(counts(imported(admin, "dictionary", sheet, "clubs"))) == ["unchanged"]


def test_the_preview_names_each_change_and_a_blank_cell_changes_nothing(admin):
    first = "名称,值,上级,停用\n东区,e,,\n甲,a,e,是\n乙,b,东区,是\n丙,c,e,\n"
    imported(admin, "dictionary", first, "clubs")
    sheet = "名称,值,上级,停用\n甲楼,a,东区,\n乙,,e,否\n丙,,e,是\n1/2层,,东区 > 乙,\n"

    preview = checked(admin, uploaded(admin, "dictionary", sheet, "clubs"))

    assert {each["key"]: each["entries"][0]["name"] for each in preview["changes"]} == {
        "newItems": "东区 > 乙 > 1/2层",
        "relabelledItems": "东区 > 甲",
        "disabledItems": "东区 > 丙",
        "enabledItems": "东区 > 乙",
    }
    assert counts(started(admin, preview)) == {"added": 1, "updated": 3}
    assert paths(admin) == ["e", "e/a!", "e/b", "e/b/1／2层", "e/c!"]


def test_a_row_that_has_no_sure_place_is_named(admin):
    imported(admin, "dictionary", "一级,二级,三级,四级,五级\n高一,1班,甲,乙,丙\n高二,1班,,,\n", "clubs")
    rows = ["组,,1班,", "组,,高三,", "丁,,丙,", "组,a/b,高一,", "组,,高一,也许", "左,,右,", "右,,左,"]

    job = imported(admin, "dictionary", "\n".join(["名称,值,上级,停用", *rows]), "clubs")

    assert list(problems(job)) == ["C2", "C3", "4", "B5", "D6", "C7", "C8"]
    assert "高一 > 1班" in problems(imported(admin, "dictionary", "名称,停用\n1班,是\n", "clubs"))["A2"]
