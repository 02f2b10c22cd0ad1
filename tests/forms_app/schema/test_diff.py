import pytest

from forms_app.schema.diff import changes_between
from tests.callers import faults, ok, refusal
from tests.factories import field, groups, options
from tests.forms_app.drafting import FIRST, draft, schema_with
from tests.forms_app.every_type import ANSWERABLE, every_field

A, B, C = map(field, "abc")


def pick(*values, **settings):
    return field("pick", "radio", options=options(*values)) | settings


def diff(caller, form, **query):
    return caller.get(f"admin/forms/{form}/diff", **query)


def outline(changes):
    return [(each["part"], each["change"], each["key"]) for each in changes]


@pytest.mark.parametrize(
    ("old", "new", "summary", "effect"),
    [
        ([A], [A, B], "新增题目“b”", "导出时留空"),
        ([A, B], [A], "删除题目“b”", "照常导出"),
        ([A, B, C], [B, C, A], "调整了“a”的位置", None),
        ([A], [A | {"required": True}], "修改了“a”的必填设置", "只对新答卷生效"),
        ([A], [A | {"searchable": True}], "修改了“a”的可筛选设置", "已有答卷也可以按它筛选"),
        ([A | {"sensitive": True}], [A], "修改了“a”的敏感信息设置", "不再打码"),
        ([A], [A | {"sensitive": False}], "修改了“a”的敏感信息设置", None),
        ([pick("x")], [pick("x", type="select")], "修改了“pick”的类型", None),
        ([pick("x")], [pick(*"x123456")], "“pick”新增选项：选项1, 选项2, 选项3, 选项4, 选项5, …", None),
        ([pick("x", "y")], [pick("x")], "“pick”删除选项：选项y", "统计时照常计入"),
        ([pick("x", "y")], [pick("y", "x")], "调整了“pick”的选项顺序", None),
        (
            [pick("x")],
            [pick(options=[{"value": "x", "label": "新"}])],
            "“pick”的选项改名为：新",
            "填写时的名称",
        ),
        ([pick("x")], [pick(options=[options("x")[0] | {"quota": 3}])], "修改了“pick”的名额", "已占用"),
        (
            [field("t", "table", columns=[A, B])],
            [field("t", "table", columns=[A])],
            "删除题目“b”",
            "照常导出",
        ),
    ],
)
def test_one_edit_is_one_change_that_says_what_it_means_for_old_answers(old, new, summary, effect):
    [change] = changes_between(schema_with(*old), schema_with(*new))

    assert change.summary == summary
    assert effect in change.effect if effect else not change.effect


def test_a_form_does_not_differ_from_itself():
    assert list(changes_between(schema_with(*every_field()), schema_with(*every_field()))) == []


def test_a_key_may_be_compared_across_any_two_types():
    schemas = [schema_with(each.spec | {"key": "a", "label": "a"}) for each in ANSWERABLE]

    for old in schemas:
        for new in schemas:
            assert ("type" in {each.setting for each in changes_between(old, new)}) == (old is not new)


def test_by_default_the_draft_is_compared_with_the_current_version(author):
    form = author.publish(A, B)
    assert ok(diff(author, form)) == {
        "from": 1,
        "to": "draft",
        "changed": False,
        "changes": [],
        "problems": [],
    }
    regrouped = [*groups(field("a", "number")), {"key": "more", "fields": [B]}]
    ok(author.change(form, name="新名", groups=regrouped))

    found = ok(diff(author, form))

    assert outline(found["changes"]) == [
        ("form", "changed", ""),
        ("group", "added", "more"),
        ("field", "changed", "a"),
        ("field", "moved", "b"),
    ]
    assert (found["changes"][2]["before"], found["changes"][2]["after"]) == ("text", "number")
    assert [problem["field"] for problem in found["problems"]] == [f"{FIRST}.type"]


def test_before_the_first_publishing_everything_is_new(author):
    changes = ok(diff(author, draft(author, A)))["changes"]

    assert outline(changes) == [("group", "added", "main"), ("field", "added", "a")]


def test_any_two_versions_can_be_compared(author):
    form = author.publish(A)
    author.republish(form, A, B)

    assert outline(ok(diff(author, form, **{"from": 2, "to": 1}))["changes"]) == [("field", "removed", "b")]
    assert refusal(diff(author, form, to=3)) == (404, 2, "version_not_found")
    assert list(faults(diff(author, form, to="latest"))) == ["to"]
