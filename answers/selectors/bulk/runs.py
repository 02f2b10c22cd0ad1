"""Answers a column at a time. An export needs little of each, and making its `Item` would cost the most."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, repeat
from operator import attrgetter, itemgetter
from typing import Any

import orjson
from django.db.models import BinaryField, Func, QuerySet, TextField
from django.db.models.functions import Cast, Left

from answers.models import Answer
from answers.models.items import Item
from answers.models.visitors import is_from_visitor, visitor_name
from answers.permissions.scopes import DataScope
from answers.selectors.masking import masked_values
from forms_app.models import Form
from forms_app.schema.versions import Schema, schema_of
from identity.selectors.names import names_of

MAX_NAMES = 10_000


@dataclass(frozen=True, kw_only=True)
class Run:
    """One or more consecutive answers of one version. Each sequence has an entry for each of them."""

    form: Form
    schema: Schema
    version: int
    answer_ids: Sequence[str]
    answer_nos: Sequence[str]
    statuses: Sequence[str]
    submitter_ids: Sequence[int | None]
    submitter_names: Sequence[str | None]
    subject_ids: Sequence[int | None]
    subject_names: Sequence[str | None]
    stored_classes: Sequence[str]
    stored_grades: Sequence[str]
    submit_times: Sequence[datetime]
    """In UTC, to the second, without a zone."""
    values: Sequence[Mapping[str, Any]]
    masked: Collection[str]
    """The keys whose values are only masks."""
    items: Sequence[Item] = ()
    """Only in a run that was made of them."""


def runs_of_items(items: Sequence[Item]) -> Iterator[Run]:
    for version, group in groupby(items, attrgetter("version")):
        run = list(group)
        yield Run(
            form=run[0].form,
            schema=run[0].schema,
            version=version,
            answer_ids=[item.answer_id.hex for item in run],
            answer_nos=[item.answer_no for item in run],
            statuses=[item.status for item in run],
            submitter_ids=[item.submitter_id for item in run],
            submitter_names=[item.submitter_name for item in run],
            subject_ids=[item.subject_id for item in run],
            subject_names=[item.subject_name for item in run],
            stored_classes=[item.stored_class for item in run],
            stored_grades=[item.stored_grade for item in run],
            submit_times=[item.submit_time.replace(microsecond=0, tzinfo=None) for item in run],
            values=[item.values for item in run],
            masked={key for item in run for key in item.masked},
            items=run,
        )


class Names:
    """Those that one export has looked up. In a long one people recur, and MySQL would join each anew."""

    def __init__(self) -> None:
        self._known: dict[int | None, str] = {}

    def knowing(self, people: set[int | None]) -> Mapping[int | None, str]:
        if len(self._known) > MAX_NAMES:
            self._known = {}
        if new := people.difference(self._known) - {None}:
            self._known |= names_of(new)
        return self._known


class _Bytes(Func):
    """Text as UTF-8, which spares decoding what the JSON parser would encode again."""

    template = "CAST(%(expressions)s AS BLOB)"
    output_field = BinaryField()

    def as_mysql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="CAST(%(expressions)s AS BINARY)")


def sql_of_rows(answers: QuerySet[Answer]) -> tuple[str, Sequence[Any]]:
    """For a plain cursor: Django's converters would cost more than the query."""
    return answers.values_list(
        *("id", "version", "uuid", "number", "status", "submitter_id", "subject_id"),
        *("subject_class", "subject_grade"),
        Left(Cast("submitted_at", TextField()), len("YYYY-MM-DD HH:MM:SS")),
        _Bytes("values"),
    ).query.sql_with_params()


def runs_of_rows(
    rows: Sequence[Any], form: Form, masked_keys: Collection[str], data_scope: DataScope, names: Names
) -> Iterator[Run]:
    """`rows` come from `sql_of_rows`, in any order. The runs are oldest first."""
    for version, run in groupby(sorted(rows, key=itemgetter(0)), itemgetter(1)):
        _ids, _versions, uuids, numbers, statuses, *columns = zip(*run, strict=True)
        submitter_ids, subject_ids, classes, grades, times, documents = columns
        name_of = names.knowing({*submitter_ids, *subject_ids}).get
        nobody = visitor_name() if is_from_visitor(form, version, None) else None
        schema, values = schema_of(form, version), orjson.loads(b"[%b]" % b",".join(documents))
        yield Run(
            form=form,
            schema=schema,
            version=version,
            answer_ids=uuids,
            answer_nos=numbers,
            statuses=statuses,
            submitter_ids=submitter_ids,
            submitter_names=list(map(name_of, submitter_ids, repeat(nobody))),
            subject_ids=subject_ids,
            subject_names=list(map(name_of, subject_ids)),
            stored_classes=classes,
            stored_grades=grades,
            submit_times=list(map(datetime.fromisoformat, times)),
            values=masked_values(form, schema, values, subject_ids, masked_keys, data_scope),
            masked=masked_keys,
        )
