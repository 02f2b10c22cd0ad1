"""Renders refusals, as the JSON envelope or as a page."""

from random import randint

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from formcenter.api.envelope import RefusalResponse, failure
from formcenter.errors import BadRequest, Busy, Crashed, Forbidden, NotFound, Refusal

JSON_PATHS = ("/api/", "/oapi/", "/health")
JITTER_SECONDS = 2


def refuse(request: HttpRequest, refusal: Refusal) -> RefusalResponse:
    if request.path.startswith(JSON_PATHS):
        return failure(refusal)
    if isinstance(refusal, Busy):
        return _busy_page(refusal, reloads=request.method in ("GET", "HEAD"))
    # Rendered without the request: this page must work when the session or the database does not.
    return RefusalResponse(refusal, render_to_string("refusal.html", {"refusal": refusal}))


def _busy_page(refusal: Busy, reloads: bool) -> RefusalResponse:
    page = render_to_string("busy.html", {"refusal": refusal, "reloads": reloads})
    response = RefusalResponse(refusal, page)
    response["Content-Security-Policy"] = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    if reloads:
        response["Refresh"] = str(int(refusal.headers["Retry-After"]) + randint(0, JITTER_SECONDS))
    return response


def csrf_refusal() -> Forbidden:
    return Forbidden("csrf_failed", _("The page has expired. Reload it and try again."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, csrf_refusal())


def malformed_request() -> BadRequest:
    return BadRequest("bad_request", _("The request is malformed, or names an unknown host."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, malformed_request())


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Forbidden("forbidden", _("You may not do this.")))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, NotFound("not_found", _("There is nothing at this address.")))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, Crashed("system_error", _("Something went wrong on our side. Try again shortly.")))
