from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from formcenter.monitoring.metrics import Everything


def metrics(request: HttpRequest) -> HttpResponse:
    """To anyone without the token, there is no such page."""
    offered = request.headers.get("Authorization", "")
    if not (settings.METRICS_TOKEN and constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}")):
        raise Http404
    return HttpResponse(generate_latest(Everything()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
