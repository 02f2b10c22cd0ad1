"""Endpoints and robots. Their secrets are typed in, and never sent back to a browser."""

from collections.abc import Callable
from typing import Any, ClassVar
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from access.admin.forms import AppChoiceForm
from formcenter.errors import Refusal
from forms_app.permissions import Ability, may
from identity.admin.base import EditableAdmin
from identity.admin.editing import RowForm
from identity.admin.forms import ActionForm
from identity.api.session import viewer_of
from identity.permissions import Viewer
from notifications.actions.endpoints import remove_endpoint, send_test_event, set_endpoint
from notifications.actions.robots import remove_robot, send_test_message, set_robot
from notifications.channels.base import Outcome, describe_reply
from notifications.models import Endpoint, Robot
from notifications.models.receivers import SECRET_LENGTH, URL_LENGTH
from notifications.selectors.deliveries import visible_endpoints, visible_robots


def _write_only(label: Any, help_text: Any, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, widget=widget, **options)


class EndpointForm(AppChoiceForm):
    watched = ("app_key", "url", "updated_at")
    """The time stands for the secret, which no page may carry."""

    url = forms.CharField(label=_("Webhook address"), max_length=URL_LENGTH)
    secret = _write_only(
        _("Signing secret"),
        _("“whsec_” and then base64, from the app's developer. Left empty, the present one stays."),
        max_length=SECRET_LENGTH,
        required=False,
    )


class RobotForm(RowForm):
    watched = ("kind", "updated_at")

    url = _write_only(
        _("Webhook address"),
        _("Copy it from the robot's settings in WeCom or DingTalk. It is not shown again."),
        max_length=URL_LENGTH,
    )
    secret = _write_only(
        _("Signing secret"),
        _("Only for a DingTalk robot with signing turned on. It begins with “SEC”."),
        max_length=SECRET_LENGTH,
        required=False,
    )


class ReceiverAdmin(EditableAdmin):
    actions = ["test", "remove"]
    send_test: ClassVar[Callable[[Viewer, Any], Outcome]]
    remove_one: ClassVar[Callable[[Viewer, Any], None]]

    @admin.action(description=_("Send a test"), permissions=["change"])
    def test(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        for row in rows:
            outcome = type(self).send_test(viewer_of(request), row)
            template = (
                _("%(receiver)s took the test: %(reply)s")
                if outcome.delivered
                else _("%(receiver)s did not take the test: %(reply)s")
            )
            message = template % {"receiver": row, "reply": describe_reply(outcome.reply)}
            self.message_user(request, message, "success" if outcome.delivered else "error")

    @admin.action(description=_("Stop sending to these"), permissions=["change"])
    def remove(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse:
        def on_submit(data: dict[str, Any]) -> None:
            for row in rows:
                type(self).remove_one(viewer_of(request), row)

        return self.confirm_page(request, _("Stop sending to these"), ActionForm(request), on_submit, rows)


@admin.register(Endpoint)
class EndpointAdmin(ReceiverAdmin):
    icon, rank = "webhook", 31
    purpose = _("Where each system receives its webhooks.")
    list_display = ["app_key", "url", "state", "updated_at"]
    actions = ["test", "resume", "remove"]
    send_test, remove_one = send_test_event, remove_endpoint

    def has_view_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return may(viewer_of(request), Ability.CROSS_SCHOOLS)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Endpoint]:
        return visible_endpoints(viewer_of(request)).order_by("app_key")

    def edit(self, request: HttpRequest, row: Endpoint | None) -> HttpResponse:
        form = EndpointForm(request, row)
        if row:
            form.make_read_only("app_key")

        def on_submit(data: dict[str, Any]) -> None:
            secret = data["secret"] or (row.secret if row else "")
            set_endpoint(form.viewer, data["app_key"], data["url"], secret, only_new=not row)

        return self.form_page(request, row or _("Set an app's endpoint"), form, on_submit)

    @admin.display(description=_("State"))
    def state(self, row: Endpoint) -> str:
        if row.gone_at:
            message = _(
                "Stopped: the app answered 410 at %(time)s. Its webhooks wait until you resume sending."
            )
            return message % {"time": f"{timezone.localtime(row.gone_at):%Y-%m-%d %H:%M}"}
        if row.paused_until and row.paused_until > timezone.now():
            message = _("Paused until %(time)s, as the app asked.")
            return message % {"time": f"{timezone.localtime(row.paused_until):%Y-%m-%d %H:%M}"}
        return str(_("In use"))

    @admin.action(description=_("Resume sending"), permissions=["change"])
    def resume(self, request: HttpRequest, rows: QuerySet[Endpoint]) -> None:
        for row in rows:
            try:
                set_endpoint(viewer_of(request), row.app_key, row.url, row.secret)
            except Refusal as refusal:
                self.message_user(request, f"{row} — {refusal.message}", "error")
            else:
                self.message_user(request, _("Sending to %(app)s goes on.") % {"app": row}, "success")


@admin.register(Robot)
class RobotAdmin(ReceiverAdmin):
    icon, rank = "smart_toy", 30
    purpose = _("Send the counts of each reminder to a WeCom or DingTalk group.")
    list_display = ["kind", "host", "signed", "updated_at"]
    send_test, remove_one = send_test_message, remove_robot

    def has_add_permission(self, request: HttpRequest) -> bool:
        # A page that is open already gets its answer from the action.
        is_sent = "url" in request.POST
        return super().has_add_permission(request) and (is_sent or not self.get_queryset(request).exists())

    def get_queryset(self, request: HttpRequest) -> QuerySet[Robot]:
        return visible_robots(viewer_of(request)).order_by("school_id")

    def edit(self, request: HttpRequest, row: Robot | None) -> HttpResponse:
        form = RobotForm(request, row)

        def on_submit(data: dict[str, Any]) -> None:
            set_robot(form.viewer, data["url"], data["secret"], only_new=not row)

        return self.form_page(request, _("Group robot"), form, on_submit)

    @admin.display(description=_("Host"))
    def host(self, row: Robot) -> str:
        return urlsplit(row.url).netloc

    @admin.display(description=_("Signed"), boolean=True)
    def signed(self, row: Robot) -> bool:
        return bool(row.secret)
