"""The API for downloading answers, their attachments and their counts."""

from typing import Any, ClassVar

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.export.serializers import (
    AnswerExportSerializer,
    AttachmentExportSerializer,
    ExportColumnSerializer,
    MissingExportSerializer,
    PivotExportSerializer,
    PrintQuerySerializer,
    PrintRunSerializer,
    ReportExportSerializer,
)
from answers.api.serializers import FormRefSerializer, queried_answers
from answers.export.columns import columns_of
from answers.export.downloads import export_answers, export_attachments, exportable_form
from answers.export.missing import export_missing
from answers.export.pivot import export_pivot
from answers.export.printing import answers_to_print
from answers.export.report import export_report
from formcenter.api.parsers import read_json
from formcenter.api.serializers import Serializer, parse
from forms_app.api.base import PolicyView
from forms_app.permissions import Ability, rights_on
from spreadsheets.writing.downloads import SHEET_RESPONSES


class DownloadView(PolicyView):
    needs: ClassVar[tuple[Ability, ...]] = (Ability.READ,)

    def parse_body(self, serializer: type[Serializer]) -> Any:
        """The JSON body. An ordinary form may post it as the field `json`."""
        request = self.request._request
        if request.content_type == "application/x-www-form-urlencoded":
            return parse(serializer, read_json(request.POST.get("json", "").encode()))
        return parse(serializer, self.request.data)


class AnswerExportView(DownloadView):
    @extend_schema(request=AnswerExportSerializer, responses=SHEET_RESPONSES)
    def post(self, request: Request) -> StreamingHttpResponse:
        """Every matching answer in my scope, oldest first, as a workbook or CSV."""
        return export_answers(self.viewer, **self.parse_body(AnswerExportSerializer)).response()


class AttachmentExportView(DownloadView):
    @extend_schema(
        request=AttachmentExportSerializer, responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    def post(self, request: Request) -> StreamingHttpResponse:
        """The matching answers' files as a zip, with a workbook that links to them."""
        return export_attachments(self.viewer, **self.parse_body(AttachmentExportSerializer)).response()


class ReportExportView(DownloadView):
    needs = (Ability.COUNT,)

    @extend_schema(request=ReportExportSerializer, responses=SHEET_RESPONSES)
    def post(self, request: Request) -> StreamingHttpResponse:
        """The statistics report as one table."""
        return export_report(self.viewer, **self.parse_body(ReportExportSerializer)).response()


class PivotExportView(DownloadView):
    needs = (Ability.COUNT,)

    @extend_schema(request=PivotExportSerializer, responses=SHEET_RESPONSES)
    def post(self, request: Request) -> StreamingHttpResponse:
        """A pivot with its totals, as a workbook of numbers or as CSV."""
        query = self.parse_body(PivotExportSerializer)
        return export_pivot(
            self.viewer,
            queried_answers(self.viewer, query),
            query["criteria"],
            [key for key in (query["rows"], query.get("columns")) if key is not None],
            query["measure"],
            query["sheet_format"],
            query.get("mark_from"),
        ).response()


class MissingExportView(DownloadView):
    @extend_schema(request=MissingExportSerializer, responses=SHEET_RESPONSES)
    def post(self, request: Request) -> StreamingHttpResponse:
        """Who has not answered, by class and number."""
        return export_missing(self.viewer, **self.parse_body(MissingExportSerializer)).response()


class PrintView(PolicyView):
    needs = (Ability.READ,)

    @extend_schema(request=PrintQuerySerializer, responses=PrintRunSerializer)
    def post(self, request: Request) -> Response:
        """The matching answers in my scope by school, class and number, to print. This is logged."""
        items = answers_to_print(self.viewer, **parse(PrintQuerySerializer, request.data))
        return Response(PrintRunSerializer({"items": items}).data)


class ExportColumnsView(PolicyView):
    needs = (Ability.READ,)

    @extend_schema(parameters=[FormRefSerializer], responses=ExportColumnSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The columns that an export of a form can have."""
        form = exportable_form(self.viewer, parse(FormRefSerializer, request.query_params)["form"])
        columns = columns_of(form, across_schools=rights_on(self.viewer, form).spans_schools)
        return Response(ExportColumnSerializer(columns.values(), many=True).data)
