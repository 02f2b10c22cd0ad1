import pytest

from tests.imports.importers.people.school import SCHOOL, numbered
from tests.imports.sheets import counts, imported


@pytest.fixture
def ids(admin, school):
    """Imports the small school, and gives its user ids by number."""
    assert counts(imported(admin, "people", SCHOOL)) == {"added": 4}
    return {number: each.user_id for number, each in numbered(school).items()}
