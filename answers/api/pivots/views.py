from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.pivots.serializers import PivotFieldsSerializer, PivotQuerySerializer, PivotSerializer
from answers.api.serializers import FormRefSerializer, queried_answers
from answers.reports.pivots.dimensions import dimensions_of, measures_of
from answers.reports.pivots.table import pivot, usable
from answers.search.filters import Criteria
from formcenter.api.serializers import parse
from forms_app.api.base import PolicyView
from forms_app.permissions import Ability


class PivotView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(request=PivotQuerySerializer, responses=PivotSerializer)
    def post(self, request: Request) -> Response:
        """A count, sum, mean, minimum or maximum of the answers in my scope, by one or two dimensions."""
        query = parse(PivotQuerySerializer, request.data)
        found = pivot(
            queried_answers(self.viewer, query), query["rows"], query.get("columns"), query["measure"]
        )
        return Response(PivotSerializer(found).data)


class PivotFieldsView(PolicyView):
    needs = (Ability.COUNT,)

    @extend_schema(parameters=[FormRefSerializer], responses=PivotFieldsSerializer)
    def get(self, request: Request) -> Response:
        """What I may pivot this form by, and what I may measure."""
        query = parse(FormRefSerializer, request.query_params)
        answers = queried_answers(self.viewer, query | {"criteria": Criteria()})
        found = {"dimensions": dimensions_of(answers), "measures": measures_of(answers)}
        return Response(
            PivotFieldsSerializer({name: usable(answers, each) for name, each in found.items()}).data
        )
