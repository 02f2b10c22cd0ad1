import pytest
from django.utils import translation


@pytest.fixture(autouse=True)
def _in_english(_nothing_carries_over):
    with translation.override("en"):
        yield
