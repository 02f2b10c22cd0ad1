from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext_lazy as _

from access.admin.base import FormRowsAdmin
from forms_app.models import Form
from identity.admin.forms import ActionForm
from identity.api.session import viewer_of
from notifications.actions.deliveries import MAX_REPLAY, replay
from notifications.channels.base import describe_reply
from notifications.models import Delivery, Endpoint, Medium, State
from notifications.selectors.deliveries import visible_deliveries

COLUMNS = (
    "time",
    "form_title",
    "school_id",
    "receiver",
    "type",
    "number",
    "state",
    "tries",
    "reply",
    "next_try",
)


class ReplayForm(ActionForm):
    warning = _("They are sent again as they were, so an app may get them after later events.")


@admin.register(Delivery)
class DeliveryAdmin(FormRowsAdmin):
    icon, rank = "outbox", 32
    purpose = _("Webhooks and mails appear here as they are sent. A webhook can be sent again.")
    list_display = COLUMNS
    list_filter = ["state", "stream__medium"]
    search_fields = [*FormRowsAdmin.search_fields, "stream__receiver"]
    fields = readonly_fields = (*COLUMNS, "grant_version", "webhook_id")
    actions = ["send_again"]
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        gone = Endpoint.objects.filter(app_key=OuterRef("stream__receiver")).exclude(gone_at=None)
        is_stopped = Q(Exists(gone), state=State.PENDING, stream__medium=Medium.WEBHOOK)
        rows: QuerySet[Delivery] = visible_deliveries(viewer_of(request)).annotate(is_stopped=is_stopped)
        return rows.prefetch_related("stream", Prefetch("form", Form.objects.defer("groups")))

    @admin.display(description=_("Receiver"))
    def receiver(self, row: Delivery) -> str:
        return f"{row.stream.get_medium_display()} · {row.stream.receiver}"

    @admin.display(description=_("Event number"), ordering="seq")
    def number(self, row: Delivery) -> int | None:
        return row.seq or None

    @admin.display(description=_("Last reply"))
    def reply(self, row: Delivery) -> str:
        return describe_reply(row.last_reply)

    @admin.display(description=_("Next try"))
    def next_try(self, row: Any) -> datetime | str | None:
        if row.is_stopped:
            return str(_("When the super admin resumes sending: the app answered 410"))
        return row.stream.resting_until if row.state == State.PENDING else None

    @admin.display(description="webhook-id")
    def webhook_id(self, row: Delivery) -> str:
        return row.event_id.hex

    @admin.action(description=_("Replay these"), permissions=["view"])
    def send_again(self, request: HttpRequest, rows: QuerySet[Delivery]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> HttpResponse:
            count = replay(viewer_of(request), list(rows.values_list("id", flat=True)[: MAX_REPLAY + 1]))
            self.message_user(request, _("To be sent again: %(count)d.") % {"count": count}, "success")
            return HttpResponseRedirect(self.list_url())

        return self.confirm_page(request, _("Replay these"), ReplayForm(request), on_submit, rows)
