import pytest

from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import options


@pytest.fixture
def author(person):
    """May design forms, and nothing else."""
    return person(Role.TEACHER, modules=[Module.FORMS])


@pytest.fixture
def grades(admin):
    return ok(admin.post("admin/dicts", code="grades", name="年级", items=options("g1", "g2")))
