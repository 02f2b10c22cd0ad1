from typing import Any
from uuid import UUID

from django import forms
from django.db.models import BLANK_CHOICE_DASH
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from forms_app.models import Form
from forms_app.permissions import asking_school
from forms_app.selectors.forms import live_forms
from identity.admin.editing import RowForm
from identity.directory import directory, is_built_in
from identity.models import RegisteredApp
from identity.models.roles import PLATFORM
from identity.selectors.registered_apps import APP_KEY_LENGTH


class AppChoiceForm(RowForm):
    app_key = forms.CharField(label=_("App"), max_length=APP_KEY_LENGTH)

    def __init__(self, request: HttpRequest, row: Any, **initial: Any) -> None:
        super().__init__(request, row, **initial)
        if is_built_in():  # UserBase can confirm an app, but not list them
            apps = [(app.key, f"{app.name} ({app.key})") for app in RegisteredApp.objects.order_by("key")]
            self.fields["app_key"].widget = forms.Select(choices=[*BLANK_CHOICE_DASH, *apps])

    def clean_app_key(self) -> str:
        app_key: str = self.cleaned_data["app_key"]
        directory().knows_app(app_key)  # the request remembers the reply, so nobody is asked under the lock
        return app_key

    def make_read_only(self, *names: str) -> None:
        """Show these, but keep their initial values whatever is posted."""
        for name in names:
            self.fields[name].disabled = True


class FormAndAppForm(AppChoiceForm):
    form_uuid = forms.TypedChoiceField(label=_("Form"), coerce=UUID)

    field_order = ["form_uuid", "app_key"]

    def __init__(self, request: HttpRequest, row: Any, **initial: Any) -> None:
        """Edits `row`. Without one, it adds a row for the form that `?form=` names."""
        chosen = row.form.uuid.hex if row else request.GET.get("form")
        super().__init__(request, row, form_uuid=chosen, **initial)
        offered = (
            [row.form]
            if row
            else live_forms(self.viewer.school_id)
            .filter(asking_school(self.viewer))
            .only("uuid", "name", "code", "school_id")
        )
        choices = sorted(((form.uuid.hex, title_of(form)) for form in offered), key=lambda choice: choice[1])
        self.fields["form_uuid"].choices = [*BLANK_CHOICE_DASH, *choices]  # type: ignore[attr-defined]
        if row:
            self.make_read_only("form_uuid")


def title_of(form: Form) -> str:
    names = {"name": form.name, "code": form.code}
    return (
        _("%(name)s (%(code)s, platform)") if form.school_id == PLATFORM else "%(name)s (%(code)s)"
    ) % names
