import pytest

from tests.factories import field, options


@pytest.fixture
def survey(admin):
    return admin.publish(
        field("name", label="姓名", searchable=True),
        field("club", "select", label="社团", options=options("a", "b", "c"), searchable=True),
        field("height", "number", label="身高", unit="cm", searchable=True),
        field("boards", "switch", label="住校", searchable=True),
        field("hobby", "radio", label="爱好", options=options("x", "y")),
        name="社团报名",
    )
