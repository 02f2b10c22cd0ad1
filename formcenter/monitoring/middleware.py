import logging
from collections.abc import Callable
from http import HTTPMethod
from time import perf_counter

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from formcenter.api.envelope import RefusalResponse
from formcenter.errors import Busy, Refusal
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
        request_id.set(this_id)  # the web server clears it
        response = self.get_response(request)
        response[HEADER] = this_id
        refusal = response.refusal if isinstance(response, RefusalResponse) else None
        record_request(
            _route_of(request), request.method or "", response.status_code, refusal, perf_counter() - started
        )
        return response


def record_request(route: str, method: str, status: int, refusal: Refusal | None, seconds: float) -> None:
    method = method if method in METHODS else "other"
    reason = refusal and refusal.reason
    if settings.METRICS_TOKEN:
        metrics.durations.labels(route, method).observe(seconds)
        metrics.replies.labels(route, status).inc()
        if reason:
            metrics.refusals.labels(reason).inc()
    has_failed = status >= 500 and not isinstance(refusal, Busy)  # overload is logged as a summary
    level = logging.ERROR if has_failed else logging.WARNING if seconds > SLOW_SECONDS else logging.INFO
    if logger.isEnabledFor(level):
        facts = {"method": method, "route": route, "status": status, "reason": reason}
        logger.log(level, "Request", extra={"facts": facts | {"ms": round(seconds * 1000, 1)}})


def _route_of(request: HttpRequest) -> str:
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "static" if request.path.startswith(settings.STATIC_URL) else "other"
