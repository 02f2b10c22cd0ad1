"""The pages that show what was answered. Their scripts read everything through the API."""

from typing import Any, ClassVar
from uuid import UUID

from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone

from answers.models import Status
from answers.models.answers import STATE_CHOICES
from answers.models.items import rejected_is_returned, status_label
from forms_app.fields.base import Chart
from forms_app.fields.registry import FIELD_TYPES
from forms_app.permissions import require
from forms_app.selectors.forms import FormNotFound
from identity.api.session import viewer_of
from web.console.place import ANSWERS, FORM_LIST, PIVOT, PROGRESS, REPORT, FormPage


class ResultsPage(FormPage):
    """Without a form in its address, it leads to the list of forms."""

    stylesheets: ClassVar[tuple[str, ...]] = ("web/form/form.css", "web/results/results.css")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.GET.get("form"):
            return super().dispatch(request, *args, **kwargs)
        require(viewer_of(request), *self.tab.needs)
        return HttpResponseRedirect(FORM_LIST)

    def form_uuid(self) -> UUID:
        try:
            return UUID(self.request.GET["form"])
        except ValueError:
            raise FormNotFound(self.request.GET["form"][:40]) from None

    def page_data(self) -> dict[str, object]:
        form = self.rights.form
        return super().page_data() | {
            "statuses": [(status, status_label(form, status)) for status in Status.values],
            "rejectedIsReturned": rejected_is_returned(form),
            "reviewStates": STATE_CHOICES,
        }


class AnswersPage(ResultsPage):
    tab = ANSWERS
    script = "web/results/answers/main.js"
    stylesheets = (*ResultsPage.stylesheets, "web/results/answers/answers.css")


class ReportPage(ResultsPage):
    tab = REPORT
    script = "web/results/report/main.js"
    libraries = ("unfold/js/chart/chart.js",)

    def page_data(self) -> dict[str, object]:
        charted = [name for name, field_type in FIELD_TYPES.items() if field_type.chart is not Chart.NONE]
        return super().page_data() | {"chartedTypes": charted}


class PivotPage(ResultsPage):
    tab = PIVOT
    script = "web/results/pivot/main.js"
    libraries = ReportPage.libraries
    stylesheets = (*ResultsPage.stylesheets, "web/results/pivot/pivot.css")

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {"today": timezone.localdate()}


class ProgressPage(ResultsPage):
    tab = PROGRESS
    script = "web/results/progress/main.js"
