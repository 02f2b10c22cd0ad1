"""The least that a submit could cost: a DRF view that inserts one JSON row, behind the same middleware."""

from django.db import models
from django.urls import path
from rest_framework.parsers import JSONParser
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from formcenter import urls
from formcenter.urls import handler400, handler403, handler404, handler500  # noqa: F401


class BareRow(models.Model):
    document = models.JSONField()

    class Meta:
        app_label = "benchmarks"

    def __str__(self) -> str:
        return str(self.document)


class BareView(APIView):
    parser_classes = [JSONParser]
    permission_classes = [AllowAny]

    def post(self, request: Request) -> Response:
        return Response(BareRow._default_manager.create(document=request.data).pk)


urlpatterns = [path("api/form/bare", BareView.as_view()), *urls.urlpatterns]
