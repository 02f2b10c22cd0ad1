from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Refusal
from identity.api.session import viewer_of
from identity.models import AuditEntry

Result = TypeVar("Result")


class Repeated(Exception):
    """A double click or a reload: the same page has been saved already, as `entry` records."""

    def __init__(self, entry: AuditEntry) -> None:
        self.entry = entry


class Resend(Exception):
    """A change came in while the request waited for the lock. Sent again, it meets that change."""


class ActionForm(forms.Form):
    """Collects an action's arguments. The action validates them, and `show` displays its refusal."""

    page_template = "identity/admin/form.html"
    warning: Any = ""

    in_school = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, request: HttpRequest, **initial: Any) -> None:
        self.viewer = viewer_of(request)
        # Choosing an action in a list posts too, but without this field.
        data = request.POST if "in_school" in request.POST else None
        super().__init__(data, initial=initial | {"in_school": self.viewer.school_id}, label_suffix="")

    def visible_fields(self) -> list[forms.BoundField]:
        for field in self.fields.values():
            if not isinstance(field.widget, forms.CheckboxInput | forms.CheckboxSelectMultiple):
                field.widget.attrs["class"] = "input"
        return super().visible_fields()

    def clean(self) -> None:
        if self.cleaned_data.get("in_school") != self.viewer.school_id:
            raise forms.ValidationError(_("You have switched to another school since this page was opened."))

    def is_ready(self) -> bool:
        """Whether the action may run."""
        return self.is_valid()

    def run(self, action: Callable[[], Result]) -> Result:
        return action()

    def drop(self, *names: str) -> None:
        for name in names:
            self.fields.pop(name, None)

    def show(self, refusal: Refusal) -> None:
        if not isinstance(refusal, InvalidInput):
            self.add_error(None, refusal.message)
            return
        for problem in refusal.problems:
            name = problem.field.rpartition(".")[2]
            self.add_error(name if name in self.fields else None, problem.msg)


class RepeatableForm(ActionForm):
    """For an action that must happen once, however often a reload or a double click sends the form."""

    nonce = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, request: HttpRequest, **initial: Any) -> None:
        super().__init__(request, **initial, nonce=get_random_string(32))
        self.sent = request.POST

    @property
    def request_key(self) -> str:
        """It covers what was typed, because someone may go back to the page and use it for another person."""
        sent = sorted(each for each in self.sent.lists() if each[0] != "csrfmiddlewaretoken")
        return ascii(sent) if self.sent.get("nonce") else ""


def checkboxes(
    label: Any, choices: Any = (), coerce: Any = str, **options: Any
) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        label=label,
        choices=choices,
        coerce=coerce,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        **options,
    )
