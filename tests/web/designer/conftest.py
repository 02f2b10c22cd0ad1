import pytest

from tests.callers import ok
from tests.factories import field, groups
from tests.web.designer.steps import Design


@pytest.fixture
def design(admin, visit):
    """Makes a draft of some fields, and opens it in the designer."""

    def open_designer(*fields, published=False, **form):
        body = {"code": "survey", "name": "示例表单", "audience": ["STUDENT"]}
        body |= {"groups": groups(*fields)} | form
        uuid = ok(admin.post("admin/forms", **body))["formUuid"]
        if published:
            ok(admin.post(f"admin/forms/{uuid}/publish"))
        return Design(visit(admin, f"/admin/forms/{uuid}"), admin, uuid)

    return open_designer


@pytest.fixture
def abc():
    return [field("a", label="甲"), field("b", label="乙"), field("c", label="丙")]
