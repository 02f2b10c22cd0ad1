import os
import socket

import pytest
from django.db import connection

from benchmarks.services import S3, NotInstalled, Redis


def installed(service, folder):
    try:
        return service(folder)
    except NotInstalled as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))


@pytest.fixture
def redis(tmp_path):
    with installed(Redis, tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with installed(S3, tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture
def mysql():
    if connection.vendor != "mysql":
        pytest.skip("needs DATABASE_URL to name a MySQL server")


@pytest.fixture
def silent():
    """A port that takes connections and says nothing, as a frozen server does."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener
