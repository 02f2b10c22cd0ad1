import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.access.calls import bind
from tests.callers import faults, ok


@pytest.fixture
def granted(admin, app):
    def publish(**details):
        form = admin.publish(**details)
        ok(admin.grant(form, app))
        return form

    return publish


@pytest.fixture
def listed(school, app):
    return lambda **query: [
        each["formUuid"] for each in ok(app.get("forms", schId=school.id, **query))["items"]
    ]


def test_it_lists_what_is_live_published_and_readable(admin, super_admin, other_admin, app, granted, listed):
    both, owned, disabled, deleted, revoked = (
        granted(code="a"),
        admin.publish(),
        granted(),
        granted(),
        granted(),
    )
    shadowed, granted_elsewhere = super_admin.publish(school=0, code="a"), super_admin.publish(school=0)
    admin.publish()
    ok(bind(admin, both, app))
    ok(bind(admin, owned, app))
    ok(admin.grant(shadowed, app))
    ok(other_admin.grant(granted_elsewhere, app))
    ok(bind(other_admin, other_admin.publish(), app))
    ok(admin.grant(ok(admin.post(f"admin/forms/{both}/copy", code="b", name="草稿"))["formUuid"], app))
    ok(admin.post(f"admin/forms/{disabled}/disable"))
    ok(admin.call("DELETE", f"admin/forms/{deleted}"))
    ok(admin.revoke(revoked, app))

    assert listed() == [both, owned, shadowed]


def test_a_revoked_form_is_neither_listed_nor_counted_in_the_next_call(admin, school, app, granted, listed):
    kept, revoked = granted(), granted()
    ok(bind(admin, kept, app))  # owned and granted, yet counted once
    assert ok(app.get("forms", schId=school.id))["total"] == 2

    ok(admin.revoke(revoked, app))

    assert listed() == [kept]
    assert ok(app.get("forms", schId=school.id))["total"] == 1


def test_it_describes_and_searches_the_current_version_not_the_draft(admin, school, app, granted, listed):
    form = granted(code="leave", name="旧名", audience=["TEACHER"])
    ok(admin.change(form, name="请假", audience=["STUDENT"]))
    ok(admin.post(f"admin/forms/{form}/publish"))
    ok(admin.change(form, name="未公开", audience=["PARENT"]))

    entry = {"code": "leave", "name": "请假", "appCode": "form-center", "version": 2, "audience": ["STUDENT"]}
    assert ok(app.get("forms", schId=school.id)) == {"items": [entry | {"formUuid": form}], "total": 1}
    assert [listed(keyword=word) for word in ("旧名", "请假", "未公开")] == [[], [form], []]


@pytest.mark.parametrize(
    ("keyword", "found"),
    [
        ("ÉCOLE", True),
        ("ecole", False),
        ("TRIP-1", True),
        ("0% 𠮷", True),
        ("é%0", False),
        ("tr_p", False),
        ("", True),
    ],
)
def test_a_keyword_ignores_case_and_nothing_else(granted, listed, keyword, found):
    form = granted(code="trip-1", name="école 100% 𠮷")

    assert listed(keyword=keyword) == [form] * found


def test_an_app_code_is_exact(admin, granted, listed):
    ok(admin.post("admin/apps", appCode="hall", name="大厅"))
    form, _ = granted(appCode="hall"), granted()

    assert [listed(appCode=code) for code in ("hall", "HALL", "hall ", "hal")] == [[form], [], [], []]


def test_it_filters_before_it_pages(admin, school, app, granted):
    forms = []
    for _ in range(3):
        admin.publish()
        forms.append(granted())

    pages = [ok(app.get("forms", schId=school.id, page=page, pageSize=2)) for page in (1, 2, 3)]

    assert [page["total"] for page in pages] == [3, 3, 3]
    assert [[each["formUuid"] for each in page["items"]] for page in pages] == [forms[:2], forms[2:], []]


@pytest.mark.parametrize("query", [{"pageSize": 101}, {"pageSize": 0}, {"page": 0}, {"keyword": "a\x00"}])
def test_a_bad_query_is_refused_not_cut(school, app, query):
    assert faults(app.get("forms", schId=school.id, **query)).keys() == query.keys()


def test_more_forms_take_no_more_queries(granted, listed):
    def queries():
        with CaptureQueriesContext(connection) as made:
            listed()
            return len(made)

    granted()
    for_one = queries()
    for _ in range(4):
        granted()

    assert queries() == for_one > 0
