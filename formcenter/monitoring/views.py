from django.conf import settings
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from formcenter.monitoring.metrics import ServiceCollector


class HealthView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=None)
    def get(self, request: Request) -> Response:
        """Whether the database answers."""
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        return Response()


def metrics(request: HttpRequest) -> HttpResponse:
    """Replies 404 to anyone without the token."""
    offered = request.headers.get("Authorization", "")
    if not (settings.METRICS_TOKEN and constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}")):
        raise Http404
    return HttpResponse(generate_latest(ServiceCollector()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
