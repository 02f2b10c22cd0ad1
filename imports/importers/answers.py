"""Answers to a form. Each row passes the checks of a submit by the person who imports it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from hashlib import blake2b
from typing import Any

import orjson
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from answers.actions.bulk import refusals_ahead, store_answers
from answers.actions.submit import answer_checker, rating
from answers.models.new_answer import NewAnswer
from answers.permissions.filling import Filler
from answers.selectors.answers import ScopedAnswers
from answers.selectors.headings import TARGET_COLUMNS, MetaColumn
from answers.selectors.idempotency import stored_request_keys
from formcenter.api.serializers import HexId, Serializer, parse
from formcenter.db.chunks import chunks
from formcenter.db.transactions import writing
from formcenter.errors import Conflict
from forms_app.models import Form
from forms_app.permissions import Ability, may, require, rights_on
from forms_app.schema.periods import period_of
from forms_app.schema.settings import settings_of
from forms_app.schema.values import given_value_problems
from forms_app.schema.versions import schema_of
from forms_app.selectors.forms import form_by_uuid
from forms_app.selectors.open_or_closed import require_ever_published, require_taking_answers
from identity.actions import audit
from identity.directory.caching import request_cache
from identity.permissions import Viewer
from identity.selectors.names import names_of
from imports.importers.answer_cells import cell_value, mark_keys, refusals_noted
from imports.importers.answer_columns import DISTINGUISHING, always_required, answer_targets, left_out
from imports.importers.base import CheckResult, Importer, Row, RowProblem, WriteResult
from imports.importers.known_answers import CELL_CACHE_SIZE, KnownAnswers, answer_id
from imports.importers.preview import Entry, Section
from imports.importers.subjects import Subjects, subject_column, teacher_in


class UuidSerializer(Serializer):
    target = HexId()


def form_to_import_into(viewer: Viewer, target: str) -> Form:
    require(viewer, Ability.HANDLE)
    form = form_by_uuid(viewer.school_id, parse(UuidSerializer, {"target": target})["target"])
    rights_on(viewer, form).require(Ability.HANDLE)
    require_ever_published(form)
    if settings_of(form).anonymous:
        message = _("An anonymous form takes answers only from the people themselves.")
        raise Conflict("anonymous_form", message)
    Filler(viewer, form).require_school()
    return form


def new_requests(form: Form, answers: Sequence[NewAnswer]) -> Section:
    """For the preview: on a form with steps, a row is decided like any other answer."""
    subjects = [new.subject_id for new in answers] if settings_of(form).steps else []
    names = names_of(subjects)
    title = _("Rows that go to the form's approvers as new requests, whatever status the sheet has")
    return Section("newRequests", title, [Entry(names.get(subject, "")) for subject in subjects])


def _values_in(row: Row, readers: Mapping[str, Callable[[Any], Any]]) -> dict[str, Any]:
    return {key: value for key, read in readers.items() if (value := row.read(key, read)) is not None}


class AnswerImporter(Importer[NewAnswer]):
    chunk_size = 500

    @staticmethod
    def is_open_to(viewer: Viewer) -> bool:
        return may(viewer, Ability.HANDLE)

    def _open(self, viewer: Viewer, target: str) -> None:
        self.form = form_to_import_into(viewer, target)
        self.mark_keys = mark_keys(self.form)
        require_taking_answers(self.form)
        filler = Filler(viewer, self.form)
        self.schema = schema_of(self.form)
        for field in always_required(self.schema):
            if not field.fits_cell:
                message = _("“%(label)s” is required, and cannot be filled in from a sheet.")
                raise Conflict("not_importable", message % {"label": field.label})
        self._period = period_of(settings_of(self.form), timezone.localdate(self.started_at))
        self._filler, self._checked = filler, answer_checker(filler)
        self.name, self.targets = self.schema.name, answer_targets(self.form)

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[NewAnswer]:
        fixed = {key for key, field in self.schema.fields.items() if field.is_fixed}
        section, keys = left_out(self.form, keys, self.schema.fields.keys() - fixed), set(keys) - fixed
        # Options and dates repeat down a column, so each distinct cell is parsed once.
        readers = {
            key: lru_cache(CELL_CACHE_SIZE, typed=True)(
                partial(cell_value, field, MetaColumn.ANSWER_ID in keys)
            )
            for key, field in self.schema.fields.items()
            if key in keys
        }
        subjects, request_key = Subjects(self._filler), self._request_keys()
        good: dict[str, tuple[int, NewAnswer]] = {}
        positions: dict[str, int] = {}
        seen: list[Row] = []
        named: dict[int, int] = {}
        unreadable: dict[int, list[RowProblem]] = {}
        with request_cache():
            for row in rows:
                seen.append(row)
                if row.problems:
                    unreadable[row.position] = list(row.problems)
                if (subject := subjects.of(row)) and subject_column(row):
                    named[row.position] = subject
                values = _values_in(row, readers)
                # With TODAY() or the subject's class, what a form hides or refuses changes over time.
                as_typed = self.schema.facts and not (
                    row.problems or given_value_problems(self.schema, values)
                )
                new = self._answer(row, values, subject)
                if new or as_typed:
                    key = request_key(row, subject, new.values if new and not as_typed else values)
                    positions[key] = row.position
                if new:
                    good[key] = row.position, replace(new, request_key=key)
        answers = ScopedAnswers.for_viewer(self.viewer, self.form, Ability.HANDLE)
        known = KnownAnswers(answers, seen, keys).find(named, self._period.first)
        known |= {positions[key]: [] for some in chunks(list(positions)) for key in stored_request_keys(some)}
        # A row that is there already need not pass a submit's checks: it may be masked, or of an old version.
        known |= {at: found for at, found in unreadable.items() if at in known}
        problems = [problem for row in seen for problem in known.get(row.position, row.problems)]
        fresh = [(at, new) for at, new in good.values() if at not in known]
        refused = dict(refusals_ahead(self.viewer, self.form, [new for _at, new in fresh]))
        problems += (
            RowProblem(fresh[position][0], None, refusal.message) for position, refusal in refused.items()
        )
        items = [new for position, (_at, new) in enumerate(fresh) if position not in refused]
        return CheckResult(items, len(items), problems, [new_requests(self.form, items), section])

    def prepare(self) -> None:
        store_answers(self.viewer, self.form, [])  # a form's first ledger is committed on its own

    @writing()
    def write(self, chunk: Sequence[NewAnswer]) -> WriteResult:
        stored = stored_request_keys([new.request_key or "" for new in chunk])
        answers = store_answers(
            self.viewer, self.form, [new for new in chunk if new.request_key not in stored]
        )
        if answers:
            numbers = {"first": answers[0].number, "last": answers[-1].number}
            audit.record(self.viewer, "answers.imported", self.form.uuid.hex, count=len(answers), **numbers)
        return WriteResult(added=len(answers))

    def _answer(self, row: Row, values: Mapping[str, Any], subject: int | None) -> NewAnswer | None:
        with refusals_noted(row, subject_column(row)):
            new = self._checked(values, subject or self.viewer.user_id)
            if self._filler.settings.per_teacher and subject:
                teacher = teacher_in(row, self.viewer.school_id, subject)
                new = rating(self._filler, new, teacher) if teacher else new
        return None if row.problems else new

    def _request_keys(self) -> Callable[[Row, int | None, Mapping[str, Any]], str]:
        """Keys come from a row's content, not its file or position, so a corrected file adds only the rest.

        The key includes who imports it, or a dry run would reveal what colleagues have imported.
        """
        scope = f"{self.form.uuid} {self.viewer.school_id} {self.viewer.user_id} {self._period.key}"
        secret = salted_hmac("import", scope, algorithm="sha256").digest()
        copies = Counter[str]()

        def request_key(row: Row, subject: int | None, values: Mapping[str, Any]) -> str:
            cells = {**row.cells, MetaColumn.ANSWER_ID: given.hex} if (given := answer_id(row)) else row.cells
            # What the form works out may differ from day to day.
            given_values = {key: each for key, each in values.items() if not self.schema.fields[key].is_fixed}
            identity = [subject, given_values, *(str(cells.get(key, "")) for key in DISTINGUISHING)]
            identity += (str(cells[key]) for key in TARGET_COLUMNS if key in cells)
            digest = blake2b(orjson.dumps(identity, option=orjson.OPT_SORT_KEYS), key=secret, digest_size=20)
            copies[content := digest.hexdigest()] += 1
            return f"{content}-{copies[content]}"

        return request_key
