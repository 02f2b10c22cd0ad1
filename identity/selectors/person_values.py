"""A person's attributes in words, for whoever is shown a change."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from identity.models.grades import grade_order
from identity.models.roles import Module, Role

LABELS = {
    "number": pgettext_lazy("of a person", "Number"),
    "name": pgettext_lazy("of a person", "Name"),
    "email": gettext_lazy("E-mail address"),
    "enabled": pgettext_lazy("of a person", "Enabled"),
    "super_admin": gettext_lazy("Super admin"),
    "roles": gettext_lazy("Roles"),
    "modules": gettext_lazy("Module rights"),
    "sees_all": gettext_lazy("Sees all answers of the school"),
    "classes": gettext_lazy("Classes"),
    "school_subjects": pgettext_lazy("taught", "Subject"),
    "class_teacher_of": gettext_lazy("Class teacher of"),
    "head_of": gettext_lazy("Head of grade"),
    "guardians": gettext_lazy("Guardians"),
}


def with_number(name: str, number: str | int | None) -> str:
    return f"{name} ({number})".strip() if number else name


def value_text(attribute: str, value: Any, names: Mapping[Any, str]) -> str:
    """`value` is as in a `PersonState`, or its JSON. `names` has the guardians'."""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if not value or isinstance(value, str):
        return value or _("(none)")
    match attribute:
        case "roles":
            texts = [str(role.label) for role in Role if role in value]
        case "modules":
            texts = [str(module.label) for module in Module if module in value]
        case "guardians":
            texts = sorted(names.get(key, f"#{key}") for key in value)
        case "school_subjects":
            texts = sorted(map(" ".join, value), key=grade_order)
        case _:
            texts = sorted(value, key=grade_order)
    return ", ".join(texts)
