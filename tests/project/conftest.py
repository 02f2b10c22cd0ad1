import pytest

from tests.project.world import World


@pytest.fixture
def world(db, settings):
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    return World()
