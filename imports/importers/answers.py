"""Answers to a form. Each row passes the checks of a submit, made by the importer."""

import re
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

from answers.actions.submit import answer_checker, refusals_ahead, store_answers
from answers.models.new_answer import NewAnswer
from answers.permissions.filling import Filler
from answers.selectors.headings import MetaColumn
from answers.selectors.repeats import stored_request_keys
from formcenter.api.serializers import HexId, Serializer, parse
from formcenter.db.chunks import chunks
from formcenter.db.transactions import writing
from formcenter.errors import Conflict, InvalidInput, Refusal, Unavailable
from forms_app.fields.base import MASK, Field
from forms_app.permissions import Ability, may, require, rights_on
from forms_app.schema.periods import period_of
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from forms_app.selectors.forms import form_by_uuid, require_open
from identity.actions import audit
from identity.directory.caching import request_cache
from identity.permissions import Viewer
from imports.importers.answer_columns import TELLING_APART, always_required, answer_targets
from imports.importers.base import Checked, Fault, Importer, Row, Written
from imports.importers.subjects import Subjects, subject_column
from spreadsheets.reading.cells import BadCell

SPELLINGS_KEPT = 4096
_field_key = re.compile(r"values\.([^.\[]+)").match


class UuidSerializer(Serializer):
    target = HexId()


class Answers(Importer[NewAnswer]):
    piece_size = 500

    @staticmethod
    def is_open_to(viewer: Viewer) -> bool:
        return may(viewer, Ability.HANDLE)

    def _open(self, viewer: Viewer, target: str) -> None:
        require(viewer, Ability.HANDLE)
        self.form = form_by_uuid(viewer.school_id, parse(UuidSerializer, {"target": target})["target"])
        rights_on(viewer, self.form).require(Ability.HANDLE)
        require_open(self.form)
        if settings_of(self.form).anonymous:
            message = _("An anonymous form takes answers only from the people themselves.")
            raise Conflict("anonymous_form", message)
        filler = Filler(viewer, self.form)
        filler.require_school()
        self.schema = schema_of(self.form)
        for field in always_required(self.schema):
            if not field.fits_cell:
                message = _("“%(label)s” is required, and cannot be filled in from a sheet.")
                raise Conflict("not_importable", message % {"label": field.label})
        self._filler, self._checked = filler, answer_checker(filler)
        self.name, self.targets = self.schema.name, answer_targets(self.form)

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> Checked[NewAnswer]:
        # Options and dates repeat down a column, so each spelling is read once.
        readers = {
            key: lru_cache(SPELLINGS_KEPT, typed=True)(partial(_value, field, MetaColumn.ANSWER_ID in keys))
            for key, field in self.schema.fields.items()
            if key in keys
        }
        subjects, request_key = Subjects(self._filler), self._request_keys()
        good: dict[str, tuple[int, NewAnswer]] = {}
        faults: list[Fault] = []
        with request_cache():
            for row in rows:
                if new := self._answer(row, readers, subjects.of(row)):
                    key = request_key(row, new)
                    good[key] = row.number, replace(new, request_key=key)
                faults += row.faults
        stored = {key for some in chunks(list(good)) for key in stored_request_keys(some)}
        fresh = [numbered for key, numbered in good.items() if key not in stored]
        refused = dict(refusals_ahead(self.viewer, self.form, [new for _number, new in fresh]))
        faults += (Fault(fresh[position][0], None, refusal.message) for position, refusal in refused.items())
        items = [new for position, (_number, new) in enumerate(fresh) if position not in refused]
        return Checked(items, len(items), faults)

    def prepare(self) -> None:
        store_answers(self.viewer, self.form, [])  # a form's first ledger is committed on its own

    @writing()
    def write(self, piece: Sequence[NewAnswer]) -> Written:
        stored = stored_request_keys([new.request_key or "" for new in piece])
        answers = store_answers(
            self.viewer, self.form, [new for new in piece if new.request_key not in stored]
        )
        if answers:
            numbers = {"first": answers[0].number, "last": answers[-1].number}
            audit.record(self.viewer, "answers.imported", self.form.uuid.hex, count=len(answers), **numbers)
        return Written(added=len(answers))

    def _answer(
        self, row: Row, readers: Mapping[str, Callable[[Any], Any]], subject: int | None
    ) -> NewAnswer | None:
        values = {key: value for key, read in readers.items() if (value := row.read(key, read)) is not None}
        try:
            new = self._checked(values, subject or self.viewer.user_id)
        except InvalidInput as invalid:
            for problem in invalid.problems:
                field = _field_key(problem.field)
                row.fault(field[1] if field else subject_column(row), problem.msg)
        except Unavailable:
            raise
        except Refusal as refusal:
            row.fault(subject_column(row), refusal.message)
        return None if row.faults else new

    def _request_keys(self) -> Callable[[Row, NewAnswer], str]:
        """A row is known by what it says, not by its file or place, so a corrected file adds only the rest.

        The importer is part of it, or a dry run would tell what colleagues have imported.
        """
        period = period_of(settings_of(self.form), timezone.localdate(self.begun)).key
        whose = f"{self.form.uuid} {self.viewer.school_id} {self.viewer.user_id} {period}"
        secret = salted_hmac("import", whose, algorithm="sha256").digest()
        copies = Counter[str]()

        def request_key(row: Row, new: NewAnswer) -> str:
            said = [new.subject_id, new.values, *(str(row.cells.get(key, "")) for key in TELLING_APART)]
            digest = blake2b(orjson.dumps(said, option=orjson.OPT_SORT_KEYS), key=secret, digest_size=20)
            copies[content := digest.hexdigest()] += 1
            return f"{content}-{copies[content]}"

        return request_key


def _value(field: Field, exported: bool, cell: object) -> Any:
    """Spaces around a text are stray, unless an export put them there."""
    if isinstance(cell, str) and MASK in cell and field.masked(cell) == cell:
        raise BadCell(_("This value is masked. Export it again with sensitive values shown."))
    return field.parse(cell.strip() if isinstance(cell, str) and not exported else cell)
