"""The API of the forms list and the console's home."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from answers.api.overview.serializers import HomeSerializer, OverviewListSerializer, OverviewQuerySerializer
from answers.reports.home import home_of
from answers.reports.overview import overview_page
from formcenter.api.serializers import parse
from forms_app.api.base import PolicyView
from forms_app.api.filters import FormFilter
from forms_app.permissions import WORKING_ON_FORMS, Ability, left_without_manager
from forms_app.selectors.authoring import forms_at_hand, listed_forms


class OverviewView(PolicyView):
    needs = WORKING_ON_FORMS

    @extend_schema(parameters=[OverviewQuerySerializer], responses=OverviewListSerializer)
    def get(self, request: Request) -> Response:
        """The forms that I may view or count, with how many have answered each."""
        query = parse(OverviewQuerySerializer, request.query_params)
        if query["deleted"] or query["needs_manager"]:
            forms = listed_forms(self.viewer, deleted=query["deleted"])
        else:
            forms = forms_at_hand(self.viewer, query.pop("keyword", ""))
        forms = FormFilter(query, forms).qs  # type: ignore[no-untyped-call]
        if query["needs_manager"]:
            forms = forms.filter(left_without_manager(self.viewer.school_id))
        page = overview_page(self.viewer, forms, query["page"], query["page_size"], query["mine"])
        return Response(OverviewListSerializer(page).data)


class HomeView(PolicyView):
    needs = tuple(Ability)

    @extend_schema(responses=HomeSerializer)
    def get(self, request: Request) -> Response:
        """What I have yet to fill or publish, and the collections that I follow."""
        return Response(HomeSerializer(home_of(self.viewer)).data)
