import re
from dataclasses import replace
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from identity.actions.people import plan_people
from identity.actions.plan import ACCOUNT_ATTRIBUTES, DIRECTORY_ATTRIBUTES, super_admin_only_message
from identity.actions.records import PersonKey, PersonRecord, normalize_label
from identity.actions.snapshot import PersonEntry, PersonState, managed_school, read_snapshot
from identity.admin.editing import EditForm, Fact, Facts
from identity.admin.forms import checkboxes
from identity.directory import is_built_in
from identity.models import Membership
from identity.models.roles import Module, Role, platform_id
from identity.selectors.classes import classes_in
from identity.selectors.login_modes import uses_passwords
from identity.selectors.person_values import LABELS, value_text


class WordsInput(forms.TextInput):
    """A list, typed with commas between."""

    def format_value(self, value: Any) -> str:
        return ", ".join(value or ())

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return re.findall("[^ ,;、]+", normalize_label(" ".join(data.getlist(name))))


class WordsField(forms.Field):
    widget = WordsInput


class PersonForm(EditForm):
    number = forms.CharField(
        label=pgettext_lazy("of a person", "Number"),
        required=False,
        help_text=_("The student or staff number; for a parent, a phone number will do."),
    )
    user_id = forms.IntegerField(label=_("User id"), required=False, min_value=1)
    name = forms.CharField(label=pgettext_lazy("of a person", "Name"), required=False)
    email = forms.CharField(label=_("E-mail address"), required=False, help_text=_("For reminders."))
    roles = checkboxes(_("Roles"), Role.choices, lambda value: Role(int(value)))
    classes = checkboxes(
        _("Classes"), help_text=_("The one that a pupil sits in, or those that a teacher teaches.")
    )
    school_subject = forms.CharField(
        label=pgettext_lazy("taught", "Subject"),
        required=False,
        help_text=_("What a teacher teaches in all of those classes. A class's own page sets it for one."),
    )
    class_teacher_of = checkboxes(_("Class teacher of"))
    head_of = checkboxes(_("Head of grade"))
    guardians = WordsField(
        label=_("Guardians"),
        required=False,
        help_text=_("Their numbers, with commas between; or # and a user id, such as #1024."),
    )
    modules = checkboxes(
        _("Module rights"), Module.choices, Module, help_text=_("A role alone opens no module.")
    )
    sees_all = forms.BooleanField(
        label=_("Sees all answers of the school"),
        required=False,
        help_text=_("School admins and school leaders always do."),
    )
    enabled = forms.BooleanField(label=pgettext_lazy("of a person", "Enabled"), required=False)
    super_admin = forms.BooleanField(label=_("Super admin"), required=False)

    def __init__(self, request: HttpRequest, entry: PersonEntry | None, **suggested: Any) -> None:
        self.entry = entry
        super().__init__(request, **suggested)
        if entry:
            self._set_up_for_existing(entry)
        else:
            self._set_up_for_new()
        self._offer_classes(entry.state if entry else PersonState())
        if not self.viewer.super_admin:
            self.drop("super_admin")
        if not is_built_in():
            self.drop(*DIRECTORY_ATTRIBUTES)

    def read(self) -> Facts:
        user_id, school_id = self.entry and self.entry.user_id, self.viewer.school_id
        if not user_id or not (entry := read_snapshot(school_id, [user_id]).get(user_id)):
            return {}
        state = entry.state
        members = Membership.objects.filter(school=school_id, person__in=map(int, state.guardians))
        guardians = list(members.order_by("person").select_related("person"))
        names = {row.person_id: str(row) for row in guardians}
        facts = {
            name: Fact(value := getattr(state, name), label, value_text(name, value, names))
            for name, label in LABELS.items()
        }
        keys = [row.number or f"#{row.person_id}" for row in guardians]
        return facts | {
            "guardians": facts["guardians"]._replace(value=keys),
            "school_subject": facts["school_subjects"]._replace(value=state.usual_subject),
        }

    def lock(self) -> None:
        managed_school(self.viewer, lock=True)

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        has_class = data.get("classes") or data.get("class_teacher_of")
        if data.get("school_subject") and "school_subject" in self.changed_data and not has_class:
            self.add_error("school_subject", _("Tick the classes in which it is taught."))
        # The box is ticked before the role is known.
        teaches = PersonState(roles=frozenset(data.get("roles", ()))).teaches
        if not self.entry and not teaches and "modules" in data:
            data["modules"] = [module for module in data["modules"] if module != Module.CLASS_FORMS]
        if not (is_built_in() or self.errors):
            plan_people(self.viewer, [self.record()])  # asks the directory now, so not under the lock

    def record(self) -> PersonRecord:
        """Holds only the changed fields, and always the classes, since they depend on the roles."""
        names = {*self.changed_data, "classes"} if self.entry else {*self._filled(), "modules"}
        given = {
            name: self.cleaned_data[name] for name in names & self.fields.keys() - EditForm.base_fields.keys()
        }
        for name, convert in (
            ("roles", frozenset),
            ("modules", frozenset),
            ("classes", tuple),
            ("class_teacher_of", tuple),
            ("head_of", tuple),
            ("guardians", _keys),
        ):
            if name in given:
                given[name] = convert(given[name])
        record = PersonRecord(**given)
        return replace(record, user_id=self.entry.user_id) if self.entry else replace(record, only_new=True)

    def _filled(self) -> set[str]:
        return {name for name, value in self.cleaned_data.items() if value}

    def _offer_classes(self, state: PersonState) -> None:
        classes = list(classes_in(self.viewer.school_id))
        names = [(normalize_label(row.name), row.name) for row in classes]
        grades = dict.fromkeys([*(row.grade for row in classes if row.grade), *sorted(state.head_of)])
        offered = {
            "classes": names,
            "class_teacher_of": names,
            "head_of": [(grade, grade) for grade in grades],
        }
        for name, choices in offered.items():
            if not choices:
                self.drop(name)
            elif field := self.fields.get(name):
                self.fields[name] = checkboxes(field.label, choices, help_text=field.help_text)
        if not classes:
            self.drop("school_subject")

    def _set_up_for_new(self) -> None:
        self.drop("enabled")
        self.initial = {"modules": [Module.CLASS_FORMS], **self.initial}
        self.fields["modules"].help_text = _("A role alone opens no module. Only teachers get “Class forms”.")
        if not uses_passwords():
            self.fields["user_id"].help_text = _("The id that the platform's login gives this person.")
        elif self.viewer.super_admin:
            self.fields["user_id"].help_text = _("Only to add someone who has an account in another school.")
        else:
            self.drop("user_id")

    def _set_up_for_existing(self, entry: PersonEntry) -> None:
        self.drop("user_id")
        if not entry.state.teaches:
            self.drop("school_subject", "class_teacher_of", "head_of")
        if self.initial.get("guardians"):
            self.fields["guardians"].label = f"{_('Guardians')}: {self.facts['guardians'].text}"
        if not entry.is_managed_by(self.viewer):
            for name in ACCOUNT_ATTRIBUTES:
                self.fields[name].disabled, self.fields[name].help_text = True, super_admin_only_message()


def _keys(words: list[str]) -> tuple[PersonKey, ...]:
    return tuple((word.startswith("#") and platform_id(word[1:])) or word for word in words)
