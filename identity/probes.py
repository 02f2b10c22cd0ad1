"""The probes of `check_connections` for CAS and the directory."""

from collections.abc import Iterator
from xml.etree import ElementTree

import requests
from django.conf import settings
from django.utils.module_loading import import_string

from formcenter.monitoring.diagnosis import WRONG_SERVICE, ProbeFailed
from formcenter.monitoring.probe_runner import Probe
from identity.auth import cas
from identity.directory import Directory, is_built_in
from identity.directory.platform_http import platform_http


def probes() -> Iterator[Probe]:
    if settings.CAS_SERVER_URL:
        yield Probe("CAS", "CAS_SERVER_URL and CAS_VERSION", _cas)
    if not is_built_in():
        yield Probe("UserBase", "USERBASE_*", _directory)


def _cas() -> None:
    """CAS must answer a made-up ticket with its own failure message."""
    client = cas.client_for(settings.BASE_URL + settings.LOGIN_URL)
    query = {"service": client.service_url, "ticket": "ST-connection-check"}
    reply = platform_http.get(client.server_url + client.url_suffix, params=query)
    if reply.status_code != 200:
        raise requests.HTTPError(response=reply)
    if ElementTree.fromstring(reply.content).find("{*}authenticationFailure") is None:
        raise ProbeFailed(WRONG_SERVICE)


def _directory() -> None:
    """Asks the directory, bypassing the cache, about the one app that it must know: ours."""
    source: Directory = import_string(settings.DIRECTORY_CLASS)()
    if not source.knows_app(settings.USERBASE_APP_KEY) and settings.USERBASE_APP_KEY:
        raise ProbeFailed(
            "It answers, but does not confirm our own app key: the key, the secret or the path is wrong."
        )
