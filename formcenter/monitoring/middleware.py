import logging
from collections.abc import Callable
from http import HTTPMethod
from time import perf_counter

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from formcenter.api.envelope import RefusalResponse
from formcenter.monitoring import metrics
from formcenter.monitoring.request_ids import HEADER, request_id, request_id_from

logger = logging.getLogger("formcenter.requests")

SLOW_SECONDS = 5
METHODS = frozenset(map(str, HTTPMethod))


class RequestRecordMiddleware:
    """Gives each request an id, logs it and counts it.

    It logs the route, since a path or query may hold a filter, a ticket or a name. It omits the person,
    since the order of the lines would reveal who gave each anonymous answer.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started, this_id = perf_counter(), request_id_from(request.META.get("HTTP_X_REQUEST_ID", ""))
        request_id.set(this_id)  # the web server clears it, once a streamed body has ended too
        response = self.get_response(request)
        response[HEADER] = this_id
        _record(request, response, perf_counter() - started)
        return response


def _record(request: HttpRequest, response: HttpResponseBase, seconds: float) -> None:
    route, status = _route_of(request), response.status_code
    method = request.method if request.method in METHODS else "other"
    reason = response.refusal.reason if isinstance(response, RefusalResponse) else None
    if settings.METRICS_TOKEN:
        metrics.durations.labels(route, method).observe(seconds)
        metrics.replies.labels(route, status).inc()
        if reason:
            metrics.refusals.labels(reason).inc()
    level = logging.ERROR if status >= 500 else logging.WARNING if seconds > SLOW_SECONDS else logging.INFO
    if logger.isEnabledFor(level):
        facts = {"method": method, "route": route, "status": status, "reason": reason}
        logger.log(level, "Request", extra={"facts": facts | {"ms": round(seconds * 1000, 1)}})


def _route_of(request: HttpRequest) -> str:
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "static" if request.path.startswith(settings.STATIC_URL) else "other"
