"""Which columns a form's export has, and which of them the caller chose."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from answers.models.answers import CLASS_COLUMNS, TARGET_SUBJECT
from answers.permissions.prefill import uses_rows
from answers.selectors.headings import (
    OPTIONAL_COLUMNS,
    REVIEW_COLUMNS,
    TARGET_COLUMNS,
    MetaColumn,
    field_headings,
    optional_headings,
)
from answers.storage.lookup import uses_steps
from formcenter.errors import Problem
from forms_app.fields.base import Field, duplicate_problems
from forms_app.models import Form
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever, schema_of

LEADING = (
    MetaColumn.ANSWER_ID,
    MetaColumn.ANSWER_NO,
    MetaColumn.SUBMITTER,
    MetaColumn.SUBJECT,
    MetaColumn.STATUS,
    MetaColumn.SUBMIT_TIME,
)
TRAILING = (MetaColumn.SUBMITTER_ID, MetaColumn.SUBJECT_ID, MetaColumn.VERSION)


@dataclass(frozen=True)
class Column:
    key: str
    name: str
    standard: bool = True
    """It is exported when no columns are chosen."""
    field: Field | None = None
    removed: bool = False
    """Only older versions have its field."""
    masked: bool = False
    """The scoped query returns masks instead of its values."""

    @property
    def sensitive(self) -> bool:
        return self.field is not None and self.field.sensitive

    @property
    def files(self) -> bool:
        return self.field is not None and self.field.holds_files and not self.masked

    @property
    def table(self) -> Mapping[str, Field]:
        """The fields of its repeating rows, if it has any."""
        return {} if self.field is None or self.masked else self.field.columns


def columns_of(form: Form, masked: Container[str] = (), *, across_schools: bool = False) -> dict[str, Column]:
    fields, current = fields_ever(form), schema_of(form).fields
    metas = TARGET_COLUMNS * settings_of(form).per_teacher + REVIEW_COLUMNS * uses_steps(form)
    optional = optional_headings(fields.values(), metas)
    of_school = (MetaColumn.SCHOOL, MetaColumn.SCHOOL_ID) if across_schools else ()
    leading = (MetaColumn.SCHOOL, *LEADING) if across_schools and settings_of(form).per_school else LEADING
    columns = [
        *(Column(meta, meta.heading) for meta in leading),
        *(Column(meta, name, standard=meta is not MetaColumn.DECISIONS) for meta, name in optional.items()),
        *(
            Column(key, heading, field=fields[key], removed=key not in current, masked=key in masked)
            for key, heading in field_headings(fields.values()).items()
        ),
        *(Column(meta, meta.heading) for meta in TRAILING),
        *(
            Column(
                meta,
                meta.heading,
                standard=uses_rows(form) if meta is MetaColumn.CHANGED else meta in of_school,
            )
            for meta in MetaColumn
            if meta not in leading + TRAILING + OPTIONAL_COLUMNS
        ),
    ]
    hidden = (*CLASS_COLUMNS, TARGET_SUBJECT) if settings_of(form).anonymous else ()
    return {column.key: column for column in columns if column.key not in hidden}


def key_problems(columns: Mapping[str, Column], path: str, keys: Sequence[str]) -> Iterator[Problem]:
    for index, key in enumerate(keys):
        if key not in columns:
            yield Problem(f"{path}[{index}]", _("The form has no column “%(key)s”.") % {"key": key})
    yield from duplicate_problems(keys, path + "[{}]")
