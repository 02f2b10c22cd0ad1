from typing import Any, cast

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from access.decisions import require_read
from answers.api.files import file_response
from answers.api.serializers import (
    CursorSerializer,
    DetailSerializer,
    FeedSerializer,
    PageSerializer,
    ReviewFiltersSerializer,
)
from answers.selectors.answers import ScopedAnswers
from answers.selectors.files import FileNotFound, uploads_in
from formcenter.api.serializers import Serializer, parse
from forms_app.api.serializers import ServedSchemaSerializer
from forms_app.schema.versions import served_schema
from forms_app.selectors.open_or_closed import require_published
from identity.api.authentication import SignatureAuthentication
from identity.selectors.registered_apps import SignedCaller
from oapi.api.serializers import (
    AppAnswerQuerySerializer,
    AppFileQuerySerializer,
    AppFormQuerySerializer,
    CatalogueQuerySerializer,
    CatalogueSerializer,
    FeedPositionSerializer,
    SchemaQuerySerializer,
)
from oapi.selectors.catalogue import catalogue
from oapi.selectors.lookups import permit_by_code, readable_answer


class SignedView(APIView):
    """For apps. A login cookie counts for nothing here."""

    authentication_classes = [SignatureAuthentication]
    permission_classes = [IsAuthenticated]

    @property
    def caller(self) -> SignedCaller:
        return cast(SignedCaller, self.request.auth)

    def query(self, serializer: type[Serializer]) -> Any:
        return parse(serializer, self.request.query_params)

    def answers_of_form(self) -> ScopedAnswers:
        """Call it before parsing a position, so that a bad one cannot reveal whether the form exists."""
        query = self.query(AppFormQuerySerializer)
        return ScopedAnswers.for_app(require_read(self.caller, query["sch_id"], query["form_uuid"]))


class CatalogueView(SignedView):
    @extend_schema(parameters=[CatalogueQuerySerializer], responses=CatalogueSerializer)
    def get(self, request: Request) -> Response:
        """The published forms that this app may read."""
        query = self.query(CatalogueQuerySerializer)
        page = catalogue(self.caller, query["sch_id"], query["page"], query["page_size"], filters=query)
        return Response(CatalogueSerializer(page).data)


class SchemaView(SignedView):
    @extend_schema(parameters=[SchemaQuerySerializer], responses=ServedSchemaSerializer)
    def get(self, request: Request) -> Response:
        """A version of a form, with its options inline and a JSON Schema for each value."""
        query = self.query(SchemaQuerySerializer)
        if "uuid" in query:
            permit = require_read(self.caller, query["sch_id"], query["uuid"])
        else:
            permit = permit_by_code(self.caller, query["sch_id"], query["code"], query["app_code"])
        require_published(permit.form)
        return Response(ServedSchemaSerializer(served_schema(permit.form, query.get("version"))).data)


class AnswerView(SignedView):
    @extend_schema(parameters=[AppAnswerQuerySerializer], responses=DetailSerializer)
    def get(self, request: Request) -> Response:
        """One answer, with the schema that it was filled in with."""
        query = self.query(AppAnswerQuerySerializer)
        return Response(
            DetailSerializer(readable_answer(self.caller, query["sch_id"], query["answer_id"])).data
        )


class AnswersView(SignedView):
    @extend_schema(
        parameters=[AppFormQuerySerializer, ReviewFiltersSerializer, CursorSerializer],
        responses=PageSerializer,
    )
    def get(self, request: Request) -> Response:
        """A school's answers to a form, oldest first."""
        answers = self.answers_of_form().where(self.query(ReviewFiltersSerializer)["criteria"])
        return Response(PageSerializer(answers.page(**self.query(CursorSerializer), order="asc")).data)


class FileView(SignedView):
    @extend_schema(parameters=[AppFileQuerySerializer], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> FileResponse:
        """The bytes of a file that an answer holds."""
        query = self.query(AppFileQuerySerializer)
        uploads = uploads_in(readable_answer(self.caller, query["sch_id"], query["answer_id"]))
        if query["file_id"] not in uploads:
            raise FileNotFound
        return file_response(uploads[query["file_id"]])


class ChangesView(SignedView):
    @extend_schema(parameters=[AppFormQuerySerializer, FeedPositionSerializer], responses=FeedSerializer)
    def get(self, request: Request) -> Response:
        """The changes to a school's answers to a form, in commit order."""
        answers = self.answers_of_form()
        return Response(FeedSerializer(answers.events(**self.query(FeedPositionSerializer))).data)
