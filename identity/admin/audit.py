from typing import Any

import orjson
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.timezone import localtime
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from identity.admin.audit_labels import action_label
from identity.admin.base import ConsoleAdmin
from identity.admin.filters import ChoiceFilter
from identity.api.session import viewer_of
from identity.models import AuditEntry


class ActionFilter(ChoiceFilter):
    title, parameter_name, column = pgettext_lazy("audit", "Act"), "act", "action"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        actions = (
            model_admin.get_queryset(request).order_by("action").values_list("action", flat=True).distinct()
        )
        return [(action, action_label(action)) for action in actions]


@admin.register(AuditEntry)
class AuditAdmin(ConsoleAdmin):
    icon, rank = "history", 15
    purpose = _("Who published, exported or changed what, and when.")
    list_display = ["when", "who", "what", "about", "summary"]
    list_filter = [ActionFilter]
    search_fields = ["operator__name", "=target"]
    readonly_fields = fields = ("when", "who", "what", "about", "details")
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        entries = AuditEntry.objects.filter(school_id=viewer_of(request).school_id)
        return entries.select_related("operator").order_by("-time")

    @admin.display(description=pgettext_lazy("audit", "Time"), ordering="time")
    def when(self, entry: AuditEntry) -> str:
        return f"{localtime(entry.time):%Y-%m-%d %H:%M:%S}"

    @admin.display(description=pgettext_lazy("audit", "Who"))
    def who(self, entry: AuditEntry) -> str:
        return f"{entry.operator} ({entry.operator_id})" if entry.operator_id else gettext("The system")

    @admin.display(description=pgettext_lazy("audit", "Act"))
    def what(self, entry: AuditEntry) -> str:
        return action_label(entry.action)

    @admin.display(description=pgettext_lazy("audit", "About"))
    def about(self, entry: AuditEntry) -> str:
        return entry.target

    @admin.display(description=pgettext_lazy("audit", "Details"))
    def details(self, entry: AuditEntry) -> str:
        filled = {key: value for key, value in entry.detail.items() if value not in (None, "", [], {})}
        return "; ".join(f"{key}: {orjson.dumps(value).decode()}" for key, value in filled.items())

    @admin.display(description=pgettext_lazy("audit", "Details"))
    def summary(self, entry: AuditEntry) -> str:
        return Truncator(self.details(entry)).chars(80)
