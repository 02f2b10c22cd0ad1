from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import parse
from forms_app.actions.drafting import FormOptions, create_form
from forms_app.api.forms import AuthorView
from forms_app.permissions import rights_on
from imports.actions.form_import import FormFile, definition_of, propose_form
from imports.api.form_import_serializers import (
    FormFromSheetSerializer,
    FormSheetSerializer,
    FormTemplateQuerySerializer,
    NewFormSheetSerializer,
    ProposalSerializer,
)
from imports.form_import.templates import template
from spreadsheets.writing import xlsx


class FormTemplateView(AuthorView):
    @extend_schema(
        parameters=[FormTemplateQuerySerializer], responses={(200, xlsx.MEDIA_TYPE): OpenApiTypes.BINARY}
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """A small table or XLSForm to start from."""
        return template(parse(FormTemplateQuerySerializer, request.query_params)["kind"]).response()


class ProposalView(AuthorView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=FormSheetSerializer, responses=ProposalSerializer)
    def post(self, request: Request) -> Response:
        """Show the form that a table or an XLSForm would make, and what it would lack. Nothing is saved."""
        proposal = propose_form(self.viewer, FormFile(**parse(FormSheetSerializer, request.data)))
        return Response(ProposalSerializer(proposal).data)


class FormFromSheetView(AuthorView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewFormSheetSerializer, responses=FormFromSheetSerializer)
    def post(self, request: Request) -> Response:
        """Make a draft from a table or an XLSForm."""
        sent = parse(NewFormSheetSerializer, request.data)
        options, form_file = FormOptions.pop_from(sent), FormFile(**sent)
        proposal = propose_form(self.viewer, form_file)
        form = create_form(self.viewer, definition_of(proposal, form_file), options)
        reply = {"form": rights_on(self.viewer, form), "remarks": proposal.remarks}
        return Response(FormFromSheetSerializer(reply).data)
