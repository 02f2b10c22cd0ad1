"""Lists each published form with the apps that can read it, to show the forms that no app can read."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from access.admin.forms import title_of
from access.models import Grant, Ownership, PublishedForm
from forms_app.permissions import asking_school
from forms_app.selectors.forms import published_forms
from identity.admin.base import ConsoleAdmin
from identity.api.session import viewer_of
from identity.models.roles import PLATFORM


class ReadersFilter(admin.SimpleListFilter):
    title, parameter_name = _("Read by"), "readers"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("none", _("No app")), ("some", _("At least one app"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(readable=self.value() == "some") if self.value() else queryset


@admin.register(PublishedForm)
class ReadersAdmin(ConsoleAdmin):
    icon, rank = "visibility", 21
    purpose = _("See which systems can read each published form.")
    list_display = ["form_title", "readers", "grant_link"]
    list_display_links = None
    list_filter = [ReadersFilter]
    search_fields = ["name", "code"]
    actions = None
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        """Only the list: a form's primary key is a database id, which must not appear in a URL."""
        return [url for url in super().get_urls() if str(url.name).endswith("_changelist")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        school_id = viewer_of(request).school_id
        grants = Grant.objects.reading().filter(Q() if school_id == PLATFORM else Q(school_id=school_id))
        owners = Ownership.objects.exclude(app_key="")
        return (
            published_forms(school_id)
            .filter(asking_school(viewer_of(request)))
            .annotate(
                readable=Exists(grants.filter(form=OuterRef("pk")))
                | Exists(owners.filter(form=OuterRef("pk")))
            )
            .prefetch_related(Prefetch("grants", grants, "reading"), Prefetch("ownership", owners, "owner"))
            .order_by("readable", "-created_at")
        )

    @admin.display(description=_("Form"), ordering="name")
    def form_title(self, form: Any) -> str:
        return title_of(form)

    @admin.display(description=_("Read by"), ordering="readable")
    def readers(self, form: Any) -> str:
        owners = [_("%(app)s (owner)") % {"app": form.owner.app_key}] if form.owner else []
        apps = [*owners, *sorted({grant.app_key for grant in form.reading})]
        return ", ".join(apps) or format_html('<span class="badge warn">{}</span>', _("No app"))

    @admin.display(description="")
    def grant_link(self, form: Any) -> str:
        address = reverse("admin:access_grant_add", query={"form": form.uuid.hex})
        return format_html('<a class="btn" href="{}">{}</a>', address, _("Grant access"))
