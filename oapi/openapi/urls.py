from django.urls import path
from django.views.generic import TemplateView

from oapi.openapi.views import openapi_document

urlpatterns = [
    path("docs", TemplateView.as_view(template_name="oapi/docs.html")),
    path("docs/openapi.json", openapi_document, name="openapi"),
]
