from tests.served_settings import *  # noqa: F403

ROOT_URLCONF = "tests.formcenter.server.probe_views"
