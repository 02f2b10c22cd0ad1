"""The pages that show what was answered. Their scripts read everything through the API."""

from typing import ClassVar

from django.utils.translation import gettext_lazy as _

from answers.models import Status
from forms_app.fields.base import Chart
from forms_app.fields.registry import FIELD_TYPES
from identity.roles import Module
from web.console.base import ConsolePage


class ResultsPage(ConsolePage):
    stylesheets: ClassVar[tuple[str, ...]] = ("web/form/form.css", "web/results/results.css")

    def page_data(self) -> dict[str, object]:
        return super().page_data() | {"statuses": Status.choices}


class AnswersPage(ResultsPage):
    modules = (Module.DATA,)
    title = Module.DATA.label
    script = "web/results/answers/main.js"
    stylesheets = (*ResultsPage.stylesheets, "web/results/answers/answers.css")


class ReportPage(ResultsPage):
    modules = (Module.STATS, Module.DATA)
    title = Module.STATS.label
    script = "web/results/report/main.js"
    libraries = ("unfold/js/chart/chart.js",)

    def page_data(self) -> dict[str, object]:
        charted = [name for name, field_type in FIELD_TYPES.items() if field_type.chart is not Chart.NONE]
        return super().page_data() | {"chartedTypes": charted}


class ProgressPage(ResultsPage):
    modules = (Module.DATA,)
    title = _("Progress")
    script = "web/results/progress/main.js"
