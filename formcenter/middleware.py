import errno
import logging

from django.contrib.messages.middleware import MessageMiddleware
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin

from formcenter.backends.outages import Outage
from formcenter.errors import Refusal
from formcenter.views import refuse

logger = logging.getLogger(__name__)

STRICT_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
)
# The console's templates hold inline styles.
CONSOLE_POLICY = f"{STRICT_POLICY}; style-src 'self' 'unsafe-inline'"


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database does not answer", exc_info=error)
            error = Outage("database_down")
        elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            logger.error("The disk is full", exc_info=error)
            error = Outage("storage_down")
        return refuse(request, error) if isinstance(error, Refusal) else None


class LanguageMiddleware(MiddlewareMixin):
    """Django's own also looks for a language in the path, twice. No address here has one."""

    def process_request(self, request: HttpRequest) -> None:
        request.LANGUAGE_CODE = translation.get_language_from_request(request)
        translation.activate(request.LANGUAGE_CODE)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        patch_vary_headers(response, ("Accept-Language",))
        response.setdefault("Content-Language", translation.get_language() or request.LANGUAGE_CODE)
        return response


class PageMessageMiddleware(MessageMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        if not request.path.startswith("/api/"):  # which shows no messages
            super().process_request(request)


class ResponsePolicyMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        apply_response_policy(request, response)
        return response


def apply_response_policy(request: HttpRequest, response: HttpResponseBase) -> None:
    """Unless a view says otherwise, nothing is cached and a page loads only from this host."""
    policy = CONSOLE_POLICY if request.path.startswith("/admin/") else STRICT_POLICY
    response.setdefault("Content-Security-Policy", policy)
    response.setdefault("Cache-Control", "no-store")
