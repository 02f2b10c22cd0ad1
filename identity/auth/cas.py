"""The CAS client: login and logout URLs, ticket validation and single logout."""

import hashlib
import logging
from typing import Any
from xml.etree.ElementTree import ParseError

import requests
from cas import SingleLogoutMixin
from django.conf import settings
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django_cas_ng.models import SessionTicket
from django_cas_ng.utils import get_cas_client

from formcenter.api.public_urls import public_url
from formcenter.db.transactions import writing
from formcenter.errors import BadRequest, Unavailable
from identity.auth.redirects import HOME, next_path, with_next
from identity.directory.platform_http import platform_http

logger = logging.getLogger(__name__)

USER_ID_ATTRIBUTE = "userId"


def login_url(request: HttpRequest) -> str:
    return str(_client(request).get_login_url())


def logout_url(request: HttpRequest) -> str:
    return str(_client(request).get_logout_url(public_url(request, HOME)))


def verify_ticket(request: HttpRequest, ticket: str) -> str | None:
    """The user id as CAS sends it, or None if CAS refuses the ticket."""
    try:
        name, attributes, _proxy_ticket = _client(request).verify_ticket(ticket)
    except (requests.RequestException, ParseError, LookupError, AttributeError, ValueError) as error:
        # Only the kind of error is logged: its text may hold the ticket.
        logger.error("CAS gave no usable reply: %s", type(error).__name__)
        raise Unavailable("cas_down", _("The login service does not answer. Try again shortly.")) from None
    return str((attributes or {}).get(USER_ID_ATTRIBUTE) or name).strip() if name else None


@writing()
def remember_ticket(request: HttpRequest, ticket: str) -> None:
    request.session.save()  # a new login has no key yet
    SessionTicket.objects.create(session_key=str(request.session.session_key), ticket=_digest(ticket))


def end_logins(logout_request: str) -> None:
    """Knowing the ticket is the proof that the message is from CAS."""
    # In bytes, since lxml refuses text that declares its encoding.
    indexes = SingleLogoutMixin.get_saml_slos(logout_request.encode())
    if not indexes:
        raise BadRequest("malformed_logout", _("This is not a single-logout message."))
    tickets = SessionTicket.objects.filter(ticket=_digest((indexes[0].text or "").strip()))
    if found := dict(tickets.values_list("id", "session_key")):
        with writing():
            Session.objects.filter(session_key__in=found.values()).delete()
            SessionTicket.objects.filter(id__in=found).delete()


def _digest(ticket: str) -> str:
    """Fits the column however long the ticket is."""
    return hashlib.sha256(ticket.encode()).hexdigest()


def _client(request: HttpRequest) -> Any:
    return client_for(public_url(request, with_next(settings.LOGIN_URL, next_path(request))))


def client_for(service: str) -> Any:
    client: Any = get_cas_client(service)
    client.server_url = settings.CAS_SERVER_URL.rstrip("/") + "/"
    client.session = platform_http
    return client
