from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.serializers import Serializer, Text, parse
from forms_app.api.forms import AuthorView
from forms_app.fields.inputs import OptionalText
from forms_app.fields.limits import MAX_DESCRIPTION_LENGTH
from forms_app.markdown import TextFormat, rendered


class MarkdownSerializer(Serializer):
    text = OptionalText(max_length=MAX_DESCRIPTION_LENGTH, required=True)


class HtmlSerializer(Serializer):
    html = Text(allow_blank=True)


class MarkdownView(AuthorView):
    @extend_schema(request=MarkdownSerializer, responses=HtmlSerializer)
    def post(self, request: Request) -> Response:
        """Show how a text in markdown would be served. It changes nothing."""
        text = parse(MarkdownSerializer, request.data)["text"]
        return Response(HtmlSerializer(rendered(text, TextFormat.MARKDOWN)).data)
