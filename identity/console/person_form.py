import re
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from identity.actions.plan import HELD_IN_EVERY_SCHOOL, LOCAL_BESIDE_USERBASE, kept_by_super_admin
from identity.actions.records import PersonKey, PersonRecord, plain_label
from identity.actions.register import Entry
from identity.classes import classes_in
from identity.console.forms import ActionForm, ticks
from identity.directory import is_built_in
from identity.login.modes import uses_passwords
from identity.models import Membership
from identity.roles import Module, Role, platform_id


class PersonForm(ActionForm):
    number = forms.CharField(
        label=pgettext_lazy("of a person", "Number"),
        required=False,
        help_text=_("The student or staff number; for a parent, a phone number will do."),
    )
    user_id = forms.IntegerField(label=_("User id"), required=False, min_value=1)
    name = forms.CharField(label=pgettext_lazy("of a person", "Name"), required=False)
    email = forms.CharField(label=_("E-mail address"), required=False, help_text=_("For reminders."))
    roles = ticks(_("Roles"), Role.choices, lambda value: Role(int(value)))
    classes = ticks(
        _("Classes"), help_text=_("The one that a pupil sits in, or those that a teacher teaches.")
    )
    guardians = forms.CharField(
        label=_("Guardians"),
        required=False,
        help_text=_("Their numbers, with commas between; or # and a user id, such as #1024."),
    )
    modules = ticks(_("Module rights"), Module.choices, Module, help_text=_("A role alone opens no module."))
    sees_all = forms.BooleanField(
        label=_("Sees all answers of the school"),
        required=False,
        help_text=_("School admins and school leaders always do."),
    )
    enabled = forms.BooleanField(label=pgettext_lazy("of a person", "Enabled"), required=False)
    super_admin = forms.BooleanField(label=_("Super admin"), required=False)

    def __init__(self, request: HttpRequest, entry: Entry | None, **suggested: Any) -> None:
        super().__init__(request, **suggested)
        self.entry = entry
        choices = [(plain_label(row.name), row.name) for row in classes_in(self.viewer.school_id)]
        self.fields["classes"] = ticks(_("Classes"), choices, help_text=self.fields["classes"].help_text)
        if entry:
            self._fill_in(entry)
        else:
            self._ask_who()
        if not choices:
            self.drop("classes")
        if not self.viewer.super_admin:
            self.drop("super_admin")
        if not is_built_in():
            self.drop(*self.fields.keys() - {"in_school", "user_id", *LOCAL_BESIDE_USERBASE})

    def record(self) -> PersonRecord:
        """With only what was changed; but classes always, since they depend on the roles."""
        names = {*self.changed_data, "classes"} if self.entry else self._filled()
        given = {name: self.cleaned_data[name] for name in names & self.fields.keys() - {"in_school"}}
        for name, kind in (
            ("roles", frozenset),
            ("modules", frozenset),
            ("classes", tuple),
            ("guardians", _keys),
        ):
            if name in given:
                given[name] = kind(given[name])
        record = PersonRecord(**given)
        return replace(record, user_id=self.entry.user_id) if self.entry else replace(record, only_new=True)

    def _filled(self) -> set[str]:
        return {name for name, value in self.cleaned_data.items() if value}

    def _ask_who(self) -> None:
        self.drop("enabled")
        if not uses_passwords():
            self.fields["user_id"].help_text = _("The id that the platform's login gives this person.")
        elif self.viewer.super_admin:
            self.fields["user_id"].help_text = _("Only to add someone who has an account in another school.")
        else:
            self.drop("user_id")

    def _fill_in(self, entry: Entry) -> None:
        self.drop("user_id")
        user_ids = map(int, entry.standing.guardians)
        guardians = Membership.objects.filter(school=self.viewer.school_id, person__in=user_ids)
        known = list(guardians.order_by("person").select_related("person"))
        standing = {
            name: sorted(value) if isinstance(value, frozenset) else value
            for name, value in asdict(entry.standing).items()
        }
        self.initial = {
            **self.initial,
            **standing,
            "guardians": ", ".join(row.number or f"#{row.person_id}" for row in known),
        }
        if known:
            self.fields["guardians"].label = f"{_('Guardians')}: {', '.join(map(str, known))}"
        if not entry.is_kept_by(self.viewer):
            for name in HELD_IN_EVERY_SCHOOL:
                self.fields[name].disabled, self.fields[name].help_text = True, kept_by_super_admin()


def _keys(typed: str) -> tuple[PersonKey, ...]:
    words = re.findall("[^ ,;、]+", plain_label(typed))
    return tuple((word.startswith("#") and platform_id(word[1:])) or word for word in words)
