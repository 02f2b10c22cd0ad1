from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from identity.auth import login_lockout
from identity.auth.passwords import authenticate, normalize_login_name
from identity.models import Person
from identity.models.people import LOGIN_NAME_LENGTH

MAX_PASSWORD_LENGTH = 1000


def _password_field(label: Any, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"class": "fc-input", "autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=MAX_PASSWORD_LENGTH, widget=widget, **options)


class LoginForm(forms.Form):
    username = forms.CharField(
        label=_("Login name"),
        max_length=LOGIN_NAME_LENGTH,
        widget=forms.TextInput(
            {"class": "fc-input", "autocomplete": "username", "autocapitalize": "none", "autofocus": True}
        ),
    )
    password = _password_field(_("Password"), "current-password")

    def person(self, request: HttpRequest) -> Person | None:
        if not self.is_valid():
            return None
        name = normalize_login_name(self.cleaned_data["username"])
        person = authenticate(name, self.cleaned_data["password"], login_lockout.counter_of(request, name))
        if person is None:
            self.add_error(None, _("The login name or the password is wrong."))
        return person


class PasswordForm(forms.Form):
    old_password = _password_field(_("Current password"), "current-password")
    new_password = _password_field(
        _("New password"),
        "new-password",
        help_text=_("At least 8 characters, not only digits, and not a common password."),
    )
    repeated = _password_field(_("New password again"), "new-password")

    def __init__(self, request: HttpRequest, person: Person) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request, self.person = request, person

    def clean_old_password(self) -> str:
        name, password = self.person.username or "", str(self.cleaned_data["old_password"])
        if authenticate(name, password, login_lockout.counter_of(self.request, name)) != self.person:
            raise forms.ValidationError(_("This is not your current password."))
        return password

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        if password == self.cleaned_data.get("old_password"):
            raise forms.ValidationError(_("The new password must differ from the current one."))
        validate_password(password, self.person)
        return password

    def clean_repeated(self) -> str:
        password: str = self.cleaned_data["repeated"]
        if password != self.data.get("new_password"):
            raise forms.ValidationError(_("The two new passwords differ."))
        return password
