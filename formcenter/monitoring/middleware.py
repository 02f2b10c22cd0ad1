import logging
from collections.abc import Callable
from http import HTTPMethod
from time import perf_counter

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from formcenter.api.envelope import RefusalResponse
from formcenter.monitoring import metrics
from formcenter.monitoring.request_ids import HEADER, adopted_or_new, request_id

logger = logging.getLogger("formcenter.requests")

SLOW_SECONDS = 5
METHODS = frozenset(map(str, HTTPMethod))


class RequestRecordMiddleware:
    """Names, logs and counts each request.

    By its route, since a path or query may hold a filter, a ticket or a name. Without its person, since
    the order of the lines would tell whose each anonymous answer is.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started, name = perf_counter(), adopted_or_new(request.META.get("HTTP_X_REQUEST_ID", ""))
        request_id.set(name)  # the web server clears it, once a streamed body has ended too
        response = self.get_response(request)
        response[HEADER] = name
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
