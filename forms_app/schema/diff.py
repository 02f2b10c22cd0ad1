"""What differs between two of a form's versions, or a version and the draft."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import StrEnum
from typing import Any, Final, Literal

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem
from forms_app.fields.base import Field, Spec, is_empty
from forms_app.fields.options import OptionField
from forms_app.models import Form
from forms_app.schema.diff_labels import setting_effect, setting_name
from forms_app.schema.publish_checks import draft_schema, publishing_problems
from forms_app.schema.succession import question_histories
from forms_app.schema.versions import Schema, all_schemas, schema_of

NAMES_IN_SUMMARY = 5
NOT_PLAIN_SETTINGS = frozenset({"key", "fields", "columns", "options", "rows"})
OPTION_SETTINGS = {"quota": "quota", "score": "score", "optionShowIf": "showIf"}


class Part(StrEnum):
    FORM = "form"
    GROUP = "group"
    FIELD = "field"
    OPTION = "option"


class Verb(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"


@dataclass(frozen=True)
class Change:
    part: Part
    verb: Verb
    key: str
    label: str
    summary: str
    effect: str = ""
    setting: str = ""
    before: Any = None
    after: Any = None


def changes_between(old: Schema, new: Schema, older: Sequence[Schema] = ()) -> Iterator[Change]:
    """`older` has the versions before `old`, in which a new question may have had seats."""
    histories = question_histories([*older, old, new]) if new.has_seats else {}
    yield from _setting_changes(Part.FORM, "", new.name, _heading(old), _heading(new))
    yield from _group_changes(*({group["key"]: group for group in each.specs} for each in (old, new)))
    group_keys = [
        {field.key: section.spec["key"] for section in schema.sections for field in section.fields}
        for schema in (old, new)
    ]
    regrouped = {key for key, group in group_keys[1].items() if group_keys[0].get(key, group) != group}
    for change in _field_changes(_members(old), _members(new), regrouped):
        yield _with_seat_effect(change, old, histories)


def _with_seat_effect(change: Change, old: Schema, histories: Mapping[str, Sequence[Field]]) -> Change:
    """Says what becomes of the seats of a question that comes or goes."""
    key, effect = change.key, ""
    if (change.part, change.verb) == (Part.FIELD, Verb.ADDED) and key in histories:
        *earlier, field = histories[key]
        if earlier and field.quotas():
            effect = _("The seats taken in “%(label)s” stay taken.") % {"label": earlier[-1].label}
        elif field.quotas() and old.has_seats:
            effect = _("All of its seats start free.")
    elif (change.part, change.verb) == (Part.FIELD, Verb.REMOVED) and key in old.fields:
        heirs = (history[-1] for history in histories.values() if any(each.key == key for each in history))
        if old.fields[key].quotas() and not any(heir.quotas() for heir in heirs):
            effect = _("Its seat limits end.")
    return replace(change, effect=f"{change.effect} {effect}") if effect else change


def _heading(schema: Schema) -> Spec:
    return {
        "name": schema.name,
        "description": schema.description,
        "format": schema.format,
        "audience": list(schema.audiences),
    }


def _members(schema: Schema) -> dict[str, Field]:
    return {field.key: field for section in schema.sections for field in section.fields}


def _moved(old: Iterable[Any], new: Iterable[Any]) -> set[Any]:
    """The keys whose moving explains the new order, without those that only shifted as a result."""
    shared = set(old) & set(new)
    before, after = ([key for key in keys if key in shared] for keys in (old, new))
    runs = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    return shared - {key for run in runs for key in before[run.a : run.a + run.size]}


def _group_changes(old: Mapping[str, Spec], new: Mapping[str, Spec]) -> Iterator[Change]:
    moved = _moved(old, new)
    for key, group in {**old, **new}.items():
        number = list(new if key in new else old).index(key) + 1
        label = group.get("title") or _("Part %(number)d") % {"number": number}
        words = {"label": label}
        if key not in old:
            yield Change(Part.GROUP, Verb.ADDED, key, label, _("New group “%(label)s”") % words)
        elif key not in new:
            yield Change(Part.GROUP, Verb.REMOVED, key, label, _("Group “%(label)s” removed") % words)
        else:
            yield from _setting_changes(Part.GROUP, key, label, old[key], group)
        if key in moved:
            yield Change(Part.GROUP, Verb.MOVED, key, label, _("“%(label)s” moved") % words)


def _field_changes(
    old: Mapping[str, Field], new: Mapping[str, Field], regrouped: set[str], prefix: str = ""
) -> Iterator[Change]:
    moved = _moved(old, new) | regrouped
    for own_key, field in {**new, **{key: old[key] for key in old if key not in new}}.items():
        key, label, words = prefix + own_key, field.label, {"label": field.label}
        if own_key not in old:
            effect = _("Old answers do not have it; their cells are blank.") if field.takes_value else ""
            yield Change(Part.FIELD, Verb.ADDED, key, label, _("New question “%(label)s”") % words, effect)
        elif own_key not in new:
            effect = (
                _("Old answers keep their values, which are still exported.") if field.takes_value else ""
            )
            yield Change(
                Part.FIELD, Verb.REMOVED, key, label, _("Question “%(label)s” removed") % words, effect
            )
        else:
            before = old[own_key]
            yield from _setting_changes(Part.FIELD, key, label, _settings(before), _settings(field))
            if isinstance(before, OptionField) and isinstance(field, OptionField):
                yield from _option_changes(key, before, field)
            yield from _field_changes(before.columns, field.columns, set(), f"{key}.")
        if own_key in moved:
            yield Change(Part.FIELD, Verb.MOVED, key, label, _("“%(label)s” moved") % words)


def _settings(field: Field) -> Spec:
    """With those of its options, each by the option's value."""
    options = field.spec.get("options", ())
    return {**field.spec} | {
        name: {option["value"]: option[setting] for option in options if setting in option} or None
        for name, setting in OPTION_SETTINGS.items()
    }


def _setting_changes(part: Part, key: str, label: str, old: Spec, new: Spec) -> Iterator[Change]:
    for setting in {**new, **old}:
        before, after = old.get(setting), new.get(setting)
        if setting not in NOT_PLAIN_SETTINGS and before != after:
            summary = _("“%(label)s”: %(setting)s changed") % {
                "label": label,
                "setting": setting_name(setting),
            }
            # Writing out a default, as in `"required": false`, has no effect on any answer.
            effect = setting_effect(setting, after) if _is_set(before) or _is_set(after) else ""
            yield Change(
                part,
                Verb.CHANGED,
                key,
                label,
                summary,
                effect=effect,
                setting=setting,
                before=before,
                after=after,
            )


def _is_set(value: object) -> bool:
    return value is not False and not is_empty(value)


def _option_changes(key: str, old: OptionField, new: OptionField) -> Iterator[Change]:
    before, after = ({each.value: each.label for each in field.filter_options()} for field in (old, new))

    def change(verb: Verb, values: Sequence[str], summary: str, effect: str = "") -> Change:
        names = [after.get(value) or before[value] for value in values[:NAMES_IN_SUMMARY]]
        listed = ", ".join(names + ["…"] * (len(values) > NAMES_IN_SUMMARY))
        was, now = (
            {value: side[value] for value in values if value in side} or None for side in (before, after)
        )
        words = {"label": new.label, "options": listed}
        return Change(
            Part.OPTION,
            verb,
            key,
            new.label,
            summary % words,
            effect=effect,
            setting="options",
            before=was,
            after=now,
        )

    if added := [value for value in after if value not in before]:
        yield change(Verb.ADDED, added, _("“%(label)s”: options added: %(options)s"))
    if removed := [value for value in before if value not in after]:
        effect = _("Old answers keep these options, and statistics still count them.")
        yield change(Verb.REMOVED, removed, _("“%(label)s”: options removed: %(options)s"), effect)
    if renamed := [value for value, label in after.items() if before.get(value, label) != label]:
        effect = _("Old answers show the label they were given; statistics count both under the new one.")
        yield change(Verb.CHANGED, renamed, _("“%(label)s”: options renamed: %(options)s"), effect)
    was_off, is_off = old.disabled_terms, new.disabled_terms
    if disabled := [value for value in after if value in is_off and value not in was_off]:
        effect = _("Nobody can choose them any more. Old answers keep them, and statistics still count them.")
        yield change(Verb.CHANGED, disabled, _("“%(label)s”: options disabled: %(options)s"), effect)
    if enabled := [value for value in after if value in was_off and value not in is_off]:
        yield change(Verb.CHANGED, enabled, _("“%(label)s”: options offered again: %(options)s"))
    if [value for value in before if value in after] != [value for value in after if value in before]:
        yield change(Verb.MOVED, [], _("“%(label)s”: options reordered"))


DRAFT: Final = "draft"
Side = int | Literal["draft"]


@dataclass(frozen=True, kw_only=True)
class Diff:
    old: Side
    new: Side
    changed: bool
    changes: list[Change]
    problems: list[Problem]


def diff_of(form: Form, old: Side | None = None, new: Side = DRAFT) -> Diff:
    old = form.version if old is None else old
    try:
        before, after = _schema(form, old), _schema(form, new)
    except InvalidInput as refusal:  # a dictionary has changed under the draft
        return Diff(old=old, new=new, changed=True, changes=[], problems=list(refusal.problems))
    older = all_schemas(form.uuid, before.version - 1) if before.version and after.has_seats else ()
    changes = list(changes_between(before, after, older))
    problems = list(publishing_problems(form, after)) if new == DRAFT else []
    return Diff(old=old, new=new, changed=bool(changes), changes=changes, problems=problems)


def _schema(form: Form, side: Side) -> Schema:
    if side == DRAFT:
        return draft_schema(form)
    return (
        schema_of(form, side)
        if side
        else Schema.build(0, form.name, form.description, form.audience, [], form.format)
    )
