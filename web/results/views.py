"""The pages that show what was answered. Their scripts read everything through the API."""

from typing import ClassVar

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from answers.models import Status
from answers.models.answers import STATE_CHOICES
from forms_app.fields.base import Chart
from forms_app.fields.registry import FIELD_TYPES
from forms_app.permissions import Ability
from web.console.base import ConsolePage


class ResultsPage(ConsolePage):
    stylesheets: ClassVar[tuple[str, ...]] = ("web/form/form.css", "web/results/results.css")

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {"statuses": Status.choices, "reviewStates": STATE_CHOICES}


class AnswersPage(ResultsPage):
    needs = (Ability.READ,)
    title = _("Answers")
    script = "web/results/answers/main.js"
    stylesheets = (*ResultsPage.stylesheets, "web/results/answers/answers.css")


class ReportPage(ResultsPage):
    needs = (Ability.COUNT,)
    title = _("Statistics")
    script = "web/results/report/main.js"
    libraries = ("unfold/js/chart/chart.js",)

    def page_data(self) -> dict[str, object]:
        charted = [name for name, field_type in FIELD_TYPES.items() if field_type.chart is not Chart.NONE]
        return super().page_data() | {"chartedTypes": charted}


class PivotPage(ResultsPage):
    needs = (Ability.COUNT,)
    title = _("Pivot")
    script = "web/results/pivot/main.js"
    libraries = ReportPage.libraries
    stylesheets = (*ResultsPage.stylesheets, "web/results/pivot/pivot.css")

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {"today": timezone.localdate()}


class ProgressPage(ResultsPage):
    needs = (Ability.COUNT,)
    title = _("Progress")
    script = "web/results/progress/main.js"
