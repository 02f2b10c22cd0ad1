"""The lines under an entry about people or classes."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from identity.selectors.changes import change_text, duty_text
from identity.selectors.person_values import LABELS, value_text
from web.audit.entries import Entry


def saved(entry: Entry) -> Iterator[str]:
    if (added := entry.detail["added"]) and entry.detail["changed"]:
        yield change_text(_("Added"), None, entry.people(added))
    for user_id, rights in entry.detail.get("given", {}).items():
        for name, value in rights.items():
            yield change_text(_label(entry, user_id, name), None, _value(entry, name, value))
    yield from _changed(entry)


def moved(entry: Entry) -> Iterator[str]:
    if any(isinstance(changes, dict) for changes in entry.detail.get("changed", {}).values()):
        yield from _changed(entry)
    else:
        now = entry.names.school_class(entry.row.target) if entry.row.target else _("No class")
        yield change_text(_("New class"), None, now)


def class_saved(entry: Entry) -> Iterator[str]:
    now, previous = entry.detail, entry.previous
    for key, label in (("name", _("Class name")), ("grade", _("Grade"))):
        if previous and previous[key] != now[key]:
            yield change_text(label, previous[key] or _("(none)"), now[key] or _("(none)"))
    if not previous and now.get("grade"):
        yield change_text(_("Grade"), None, now["grade"])
    yield from entry.person_changes(_duties(previous or {}), _duties(now))


def rolled_over(entry: Entry) -> Iterator[str]:
    detail, previous = entry.detail, entry.previous
    for old, new in detail["renamed"].items():
        yield change_text(_("Class name"), old, new)
    if detail["closed"]:
        yield change_text(_("Deleted classes"), None, entry.listed(detail["closed"]))
    for name, grade in detail.get("grades", {}).items():
        old = _value(entry, "grade", previous["grades"][name]) if previous else None
        yield change_text(f"{name} · {_('Grade')}", old, _value(entry, "grade", grade))
    for user_id, grades in detail.get("heads", {}).items():
        old = _value(entry, "head_of", previous["heads"][user_id]) if previous else None
        yield change_text(_label(entry, user_id, "head_of"), old, _value(entry, "head_of", grades))


def erased(entry: Entry) -> Iterator[str]:
    yield (
        _("Their answers: %(erased)d. Answers about others that lose their name: %(changed)d.") % entry.detail
    )


def _changed(entry: Entry) -> Iterator[str]:
    for user_id, changes in entry.detail["changed"].items():
        if isinstance(changes, list):  # only the attributes: the person is erased, or release 1.0.0 logged it
            labels = entry.listed(changes, LABELS.__getitem__)
            yield _("%(person)s: changed %(attributes)s") % {
                "person": entry.names.person(user_id),
                "attributes": labels,
            }
            continue
        for name, (old, new) in changes.items():
            yield change_text(
                _label(entry, user_id, name), _value(entry, name, old), _value(entry, name, new)
            )


def _label(entry: Entry, user_id: str, attribute: str) -> str:
    return f"{entry.names.person(user_id)} · {LABELS[attribute]}"


def _value(entry: Entry, attribute: str, value: Any) -> str:
    guardians = value if attribute == "guardians" else ()
    return value_text(attribute, value, {key: entry.names.person(key) for key in guardians})


def _duties(logged: dict[str, Any]) -> dict[int, str]:
    subjects, class_teachers = logged.get("school_subjects", {}), logged.get("class_teachers", ())
    return {
        user_id: duty_text(subjects.get(str(user_id), ""), user_id in class_teachers)
        for user_id in logged.get("teachers", ())
    }
