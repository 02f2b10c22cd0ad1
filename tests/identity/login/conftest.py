import pytest

from identity.actions.people import save_people
from identity.auth import hashing
from tests.identity.browsing import pupil


@pytest.fixture
def newcomer(admin):
    """Someone with a first password."""
    return save_people(admin.viewer, [pupil("1")])[0]


@pytest.fixture
def while_hashing(monkeypatch):
    """Does something while the next request hashes a password to store, and lists its result."""

    def arrange(action):
        encode, results = hashing.encode, []

        def interrupted(password):
            monkeypatch.setattr(hashing, "encode", encode)
            results.append(action())
            return encode(password)

        monkeypatch.setattr(hashing, "encode", interrupted)
        return results

    return arrange
