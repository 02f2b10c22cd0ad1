"""The columns of a sheet of answers, under the headings that an export gives them."""

from collections.abc import Container, Iterable, Iterator
from operator import attrgetter

from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from answers.selectors.headings import TARGET_COLUMNS, MetaColumn, field_headings, optional_headings
from forms_app.fields.base import Field
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import Schema, fields_ever, schema_of
from imports.importers.base import Target, in_every_language
from imports.importers.people.columns import CLASSES, NAMES, REGISTER_NUMBERS, STUDENT_NUMBERS
from imports.importers.preview import Entry, Section
from imports.importers.subjects import SUBJECT_COLUMNS
from spreadsheets.reading.cells import folded

DISTINGUISHING = (MetaColumn.ANSWER_ID, MetaColumn.SUBMIT_TIME)
"""Not imported, but rows that differ in these are different answers."""
NAME_HEADINGS = f"姓名|name|{NAMES}"
OPTIONS_IN_HINT = 100
SUBJECT_LABELS = {
    MetaColumn.SUBJECT: gettext_lazy("Whose row: name"),
    MetaColumn.SUBJECT_NUMBER: gettext_lazy("Whose row: number"),
    MetaColumn.SUBJECT_CLASS: gettext_lazy("Whose row: class"),
    MetaColumn.SUBJECT_ID: gettext_lazy("Whose row: user ID"),
}
"""On the page, in place of the headings that files have."""
META_RANKS = 4
"""How many lists of spellings `_meta_target` gives."""


def always_required(schema: Schema) -> Iterator[Field]:
    for section in schema.sections:
        for field in section.fields:
            if field.required and not (
                field.is_fixed or section.spec.get("showIf") or field.spec.get("showIf")
            ):
                yield field


def answer_targets(form: Form) -> list[Target]:
    schema = schema_of(form)
    return [
        *subject_targets(_("Whom the answer is about. Left empty, it is about you.")),
        *_teacher_targets(form),
        *field_targets(form, schema.fields.values(), required={each.key for each in always_required(schema)}),
        *map(_distinguishing, (*DISTINGUISHING, MetaColumn.ANSWER_NO)),
    ]


def correction_targets(form: Form) -> list[Target]:
    """With the fields of earlier versions, which their answers still have."""
    which = _("The answer to change, as an export gives it.")
    return [
        _meta_target(MetaColumn.ANSWER_ID, "", hint=which),
        *subject_targets(_("Whom the answer is about.")),
        *_teacher_targets(form),
        *field_targets(form, fields_ever(form).values()),
        *map(_distinguishing, (MetaColumn.SUBMIT_TIME, MetaColumn.ANSWER_NO)),
    ]


def prefill_targets(form: Form) -> list[Target]:
    fields = [each for each in schema_of(form).fields.values() if each.can_be_prefilled or each.is_computed]
    return [
        *subject_targets(_("Whose form starts with this row.")),
        *field_targets(form, fields, takes_read_only=True),
    ]


def is_name_heading(label: str) -> bool:
    return folded(label) in map(folded, NAME_HEADINGS.split("|"))


def missing_subject(keys: Container[str]) -> Iterator[str]:
    if not any(key in keys for key in SUBJECT_COLUMNS):
        yield _("No column says whom a row is about. Match one to the person's number, name or ID.")


def left_out(form: Form, keys: Container[str], taken: Container[str]) -> Section:
    """For the preview: the fields that have a column, though their values are not taken from it."""
    headings = field_headings(fields_ever(form).values())
    entries = [Entry(heading) for key, heading in headings.items() if key in keys and key not in taken]
    return Section("leftOut", _("Columns that are left out, because the form sets these values"), entries)


def subject_targets(about: str) -> list[Target]:
    return [
        _meta_target(
            MetaColumn.SUBJECT_NUMBER,
            f"学号|工号|student number|{STUDENT_NUMBERS}|{REGISTER_NUMBERS}",
            hint=about,
        ),
        _meta_target(MetaColumn.SUBJECT, NAME_HEADINGS, hint=about),
        _meta_target(MetaColumn.SUBJECT_CLASS, f"班级|class|{CLASSES}"),
        _meta_target(MetaColumn.SUBJECT_ID, "用户ID|user id"),
    ]


def _teacher_targets(form: Form) -> Iterator[Target]:
    metas = TARGET_COLUMNS if settings_of(form).per_teacher else ()
    for meta, heading in optional_headings(fields_ever(form).values(), metas).items():
        hint = _("One of the teachers of the pupil's class.") if meta is MetaColumn.TARGET else ""
        spellings = [_headings(meta) if heading == meta.heading else {meta, heading}]
        yield Target(key=meta, label=heading, spellings=spellings, in_template=bool(hint), hint=hint)


def field_targets(
    form: Form, fields: Iterable[Field], required: Container[str] = (), takes_read_only: bool = False
) -> Iterator[Target]:
    headings, current = field_headings(fields_ever(form).values()), schema_of(form).fields
    for field in filter(attrgetter("fits_cell"), fields):
        heading, is_taken = (
            headings[field.key],
            not (field.is_computed if takes_read_only else field.is_fixed),
        )
        # A 姓名 that the form fills in by itself leaves that column to say whom the row is about.
        is_worked_out = field.logic.start is not None and (field.is_fixed or takes_read_only)
        yield Target(
            key=field.key,
            label=heading
            if is_taken
            else _("%(label)s (set by the form, not imported)") % {"label": heading},
            spellings=[*[()] * (META_RANKS * is_worked_out), [heading], [field.label], [field.key]],
            required=field.key in required,
            in_template=field.key in current and is_taken and not is_worked_out,
            hint=_hint(field),
        )


def _distinguishing(meta: MetaColumn) -> Target:
    label = _("%(label)s (only to tell rows apart)") % {"label": meta.heading}
    return Target(key=meta, label=label, spellings=[_headings(meta)], in_template=False)


def _meta_target(meta: MetaColumn, others: str, hint: str = "") -> Target:
    """The `others` are matched last, so that a field called 姓名 keeps its column."""
    spellings = [_headings(meta), set(), set(), set(others.split("|"))]
    label = str(SUBJECT_LABELS.get(meta, meta.heading))
    return Target(
        key=meta, label=label, spellings=spellings, in_template=bool(hint), hint=hint, heading=meta.heading
    )


def _headings(meta: MetaColumn) -> set[str]:
    return {meta, *in_every_language(lazy(lambda: meta.heading, str)())}


def _hint(field: Field) -> str:
    labels = [option.label for option in field.filter_options()]
    listed = "、".join(labels[:OPTIONS_IN_HINT]) + "…" * (len(labels) > OPTIONS_IN_HINT)
    return "\n".join(filter(None, [field.spec.get("help"), listed]))
