"""The API for the results of teaching feedback."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.counting import FieldReportSerializer
from answers.api.serializers import FormRefSerializer
from answers.reports.ratings.own_totals import forms_with_own_totals, own_totals
from formcenter.api.serializers import HexId, Integer, Serializer, Text, parse
from forms_app.selectors.forms import find_form
from identity.api.base import PersonView


class RatedFormSerializer(Serializer):
    form_uuid = HexId(source="form.uuid")
    name = Text()


class RatedFormsSerializer(Serializer):
    items = RatedFormSerializer(many=True)


class RatedFormsView(PersonView):
    @extend_schema(responses=RatedFormsSerializer)
    def get(self, request: Request) -> Response:
        """The closed forms on which I was rated and may see my own totals."""
        return Response(RatedFormsSerializer({"items": forms_with_own_totals(self.viewer)}).data)


class OwnTotalsSerializer(Serializer):
    wire_names = {"field_reports": "fields"}

    name = Text()
    total = Integer(help_text="How many answers are counted. It is 0 until there are 5.")
    field_reports = FieldReportSerializer(many=True)


class OwnTotalsView(PersonView):
    @extend_schema(parameters=[FormRefSerializer], responses=OwnTotalsSerializer)
    def get(self, request: Request) -> Response:
        """The totals of the answers that rate me, by question."""
        form = find_form(self.viewer.school_id, parse(FormRefSerializer, request.query_params)["form"])
        return Response(OwnTotalsSerializer(own_totals(self.viewer, form)).data)
