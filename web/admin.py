"""The console's audit log. It is here because its entries name things of every app."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from forms_app.models import Form
from identity.admin.base import ConsoleAdmin
from identity.admin.filters import ChoiceFilter
from identity.api.session import viewer_of
from identity.models import AuditEntry, Person
from identity.models.roles import PLATFORM
from web.audit.entries import Entry, people_in
from web.audit.names import Names, erased_from
from web.audit.sentences import tell, wording_of

MOST_IN_A_ROW = 8
"""Of names, and of lines. An entry's own page has them all."""


class ActionFilter(ChoiceFilter):
    title, parameter_name, column = pgettext_lazy("audit", "Act"), "act", "action"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        actions = (
            model_admin.get_queryset(request).order_by("action").values_list("action", flat=True).distinct()
        )
        return [(action, wording_of(action).label) for action in actions]


@admin.register(AuditEntry)
class AuditAdmin(ConsoleAdmin):
    icon, rank = "history", 15
    purpose = _("Who published, exported or changed what, and when.")
    list_display = ["when", "what"]
    list_filter = [ActionFilter]
    search_fields = ["target"]
    search_help_text = _("A person, a form or an app key")
    readonly_fields = fields = ("when", "what")
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return AuditEntry.objects.filter(school_id=viewer_of(request).school_id).order_by("-time")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Finds what a person did, and the entries about a person, a form or an app."""
        if not (term := search_term.strip()):
            return queryset, False
        school_id = viewer_of(request).school_id
        erased = erased_from(school_id)
        people = set(Person.objects.filter(name__icontains=term).values_list("id", flat=True)) - erased
        forms = Form.objects.filter(school_id__in=[school_id, PLATFORM], name__icontains=term)
        targets = [term, *(uuid.hex for uuid in forms.values_list("uuid", flat=True))]
        by_them = Q(operator__name__icontains=term) & ~Q(operator__in=erased)
        of_people = queryset.filter(Q(action__startswith="people.") | Q(action="pupils.moved"))
        rows = of_people.values_list("id", "detail").iterator(100) if people else ()
        about_them = [key for key, detail in rows if not people.isdisjoint(people_in(detail))]
        return queryset.filter(by_them | Q(id__in=about_them) | Q(target__in=targets)), False

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        page = super().get_changelist_instance(request)
        _put_into_words(request, page.result_list, MOST_IN_A_ROW)
        return page

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if entry := super().get_object(request, object_id, from_field):
            _put_into_words(request, [entry], None)
        return entry

    @admin.display(description=pgettext_lazy("audit", "Time"), ordering="time")
    def when(self, entry: AuditEntry) -> str:
        return str(entry)

    @admin.display(description=pgettext_lazy("audit", "Act"))
    def what(self, entry: Any) -> str:
        return render_to_string("console/audit_entry.html", {"told": entry.told})


def _put_into_words(request: HttpRequest, rows: Sequence[Any], most: int | None) -> None:
    """Sets `told` on each row."""
    names = Names(viewer_of(request).school_id)
    worded = names.resolve(lambda: [tell(Entry(row, names, most)) for row in rows])
    for row, told in zip(rows, worded, strict=True):
        row.told = told
