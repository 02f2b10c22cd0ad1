"""The API for uploading and downloading files."""

from uuid import UUID

from django.core.files.storage import default_storage
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from answers.actions.files import store_upload
from answers.models import Upload
from answers.selectors.files import visible_upload
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from identity.api.base import PersonView


class NewUploadSerializer(Serializer):
    file = serializers.FileField(allow_empty_file=True)


class UploadSerializer(Serializer):
    id = HexId(source="uuid")
    key = Text()
    file_name = Text()
    size = Integer()


class UploadView(PersonView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=NewUploadSerializer, responses=UploadSerializer)
    def post(self, request: Request) -> Response:
        """Upload a file, to name in an answer."""
        upload = store_upload(self.viewer, **parse(NewUploadSerializer, request.data))
        return Response(UploadSerializer(upload).data)


class FileView(PersonView):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, uuid: UUID) -> FileResponse:
        """A file's bytes, for its uploader or one who may see its answer."""
        return file_response(visible_upload(self.viewer, uuid))


def file_response(upload: Upload) -> FileResponse:
    """Only a verified image is served inline, and no file can run as a page."""
    return FileResponse(
        default_storage.open(upload.key),
        as_attachment=not upload.image_type,
        filename=upload.file_name,
        content_type=upload.image_type or "application/octet-stream",
        headers={"Content-Security-Policy": "default-src 'none'; sandbox"},
    )
