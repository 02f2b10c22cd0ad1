"""Corrections of a form's answers. Each row passes the checks of an edit by the person who imports it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from answers.actions.bulk import edit_refusals_ahead
from answers.actions.manage import Edit, allowed_edit, store_edit
from answers.models import Answer, ReviewState
from answers.models.changes import changed_keys
from answers.models.new_answer import NewAnswer
from answers.permissions.scopes import may_see_key
from answers.selectors.detail import VisibleAnswer
from answers.selectors.headings import MetaColumn
from answers.selectors.masking import withheld_keys
from formcenter.db.transactions import writing
from formcenter.errors import Conflict, StaleRevision
from forms_app.fields.base import Field, says_nothing
from forms_app.permissions import rights_on
from forms_app.schema.versions import fields_ever, schema_of, sensitive_keys
from identity.actions import audit
from identity.directory.caching import request_cache
from identity.permissions import Viewer
from identity.selectors.names import names_of
from imports.importers.answer_cells import cell_value, described, mark_keys, meaning, refusals_noted
from imports.importers.answer_columns import correction_targets, left_out, missing_subject
from imports.importers.answers import AnswerImporter, form_to_import_into, new_requests
from imports.importers.base import CheckResult, Importer, Row, WriteResult
from imports.importers.matched_answers import MatchedAnswers, has_one_answer_each
from imports.importers.preview import Entry, Section


class CorrectionImporter(Importer[Edit | NewAnswer]):
    """A row that has no answer yet is added, as `AnswerImporter` adds it."""

    chunk_size = 20

    is_open_to = staticmethod(AnswerImporter.is_open_to)

    def _open(self, viewer: Viewer, target: str) -> None:
        self.form = form_to_import_into(viewer, target)
        self.mark_keys = mark_keys(self.form)
        # A preview stores no answer, so its scores would let anyone try out a quiz.
        self._shows_scores = may_see_key(rights_on(viewer, self.form))
        self._adder = partial(AnswerImporter, viewer, target, self.started_at)
        self.name, self.targets = schema_of(self.form).name, correction_targets(self.form)

    def missing_columns(self, keys: Collection[str]) -> Iterator[str]:
        if MetaColumn.ANSWER_ID in keys:
            return
        if not has_one_answer_each(self.form):
            yield _(
                "No column is matched to “Answer ID”. This form may have several answers about one person, "
                "so start from its export."
            )
        else:
            yield from missing_subject(keys)

    @request_cache()
    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[Edit | NewAnswer]:
        rows = list(rows)
        self._matching = MatchedAnswers(self.viewer, self.form, rows)
        matched, unmatched = self._matching.pairs, self._matching.without_answer
        good, emptied = list[tuple[Row, Edit]](), list[Entry]()
        for row, seen in matched:
            given, empty = self._differences(row, seen.answer, keys)
            if empty and not row.problems:
                emptied.append(self._entry(seen.answer, empty, seen.answer.values))
            if correction := self._correction(row, seen, given, empty if self.choices.empty_cells else ()):
                good.append((row, correction))
        for position, refusal in edit_refusals_ahead(self.viewer, self.form, [each for _row, each in good]):
            good[position][0].add_problem(None, refusal.message)
        corrections = [each for row, each in good if not row.problems]
        added = self._additions(unmatched, keys)
        handed_on = {row.position for row in unmatched}
        problems = [problem for row in rows if row.position not in handed_on for problem in row.problems]
        sections = [
            self._restarted([each.answer for each in corrections]),
            new_requests(self.form, added.items),
            Section("changed", _("Answers that change"), list(map(self._change, corrections))),
            Section("added", _("Rows that have no answer yet, and are added"), self._new(added.items)),
            Section(
                "emptyCells",
                _("Values whose cells are empty, and which are removed")
                if self.choices.empty_cells
                else _("Values whose cells are empty, and which are kept"),
                emptied,
            ),
            left_out(
                self.form, keys, {key for key, each in fields_ever(self.form).items() if not each.is_fixed}
            ),
        ]
        return CheckResult(
            [*corrections, *added.items], added.new_rows, [*problems, *added.problems], sections
        )

    def prepare(self) -> None:
        with suppress(Conflict):  # then the check has added no row
            self._adder().prepare()

    @writing()
    def write(self, chunk: Sequence[Edit | NewAnswer]) -> WriteResult:
        rights = rights_on(self.viewer, self.form)
        corrections = [each for each in chunk if isinstance(each, Edit)]
        for each in corrections:
            try:
                store_edit(rights, each, each.answer.revision)
            except StaleRevision as stale:
                message = _("Answer %(number)s was changed during the import. Check the sheet again.")
                raise Conflict(stale.reason, message % {"number": each.answer.number}) from None
        if corrections:
            audit.record(self.viewer, "answers.updated", self.form.uuid.hex, count=len(corrections))
        new = [each for each in chunk if isinstance(each, NewAnswer)]
        return replace(self._adder().write(new) if new else WriteResult(), updated=len(corrections))

    def _differences(
        self, row: Row, answer: Answer, keys: Collection[str]
    ) -> tuple[dict[str, Any], list[str]]:
        """The row's values that differ from the answer's, and the keys of values whose cells are empty."""
        fields, given, empty = schema_of(self.form, answer.version).fields, {}, []
        for key, latest in fields_ever(self.form).items():
            if key not in keys or fields.get(key, latest).is_fixed:
                continue
            if key not in row.cells:
                empty += [key] * (not says_nothing(answer.values.get(key)))
            elif key not in fields:
                message = _("This answer is to version %(number)d, which does not have this question.")
                row.add_problem(key, message % {"number": answer.version})
            elif not _says(fields[key], row.cells[key], answer.values.get(key)):
                given[key] = row.read(key, partial(cell_value, fields[key], False))
        return given, empty

    def _correction(
        self, row: Row, seen: VisibleAnswer, given: Mapping[str, Any], removed: Collection[str]
    ) -> Edit | None:
        """A row that changes nothing need not pass an edit's checks: its answer may be signed, say."""
        if not (given or removed):
            return None
        if seen.answer.deleted:
            row.add_problem(None, _("This answer is in the bin. Restore it first."))
            return None
        values = {key: value for key, value in seen.answer.values.items() if key not in removed}
        with refusals_noted(row):
            edit = allowed_edit(seen, {**values, **given})
            for key in given.keys() - edit.content.values.keys():
                row.add_problem(key, _("The answer's other values hide this question, so it takes no value."))
        if row.problems or not changed_keys(seen.answer.values, edit.content.values):
            return None
        return edit

    def _additions(self, rows: Sequence[Row], keys: Collection[str]) -> CheckResult[NewAnswer]:
        try:
            adder = self._adder() if rows else None
        except Conflict as refusal:  # a closed form's answers can still be corrected
            adder, message = None, _("This row has no answer to change, and none can be added: %(cause)s")
            for row in rows:
                row.add_problem(None, message % {"cause": refusal.message})
        if adder is None:
            return CheckResult([], 0, [problem for row in rows for problem in row.problems])
        for row in rows:
            for key in row.cells.keys() & fields_ever(self.form).keys() - adder.schema.fields.keys():
                row.add_problem(key, _("The form no longer has this question."))
        return adder.check(rows, keys)

    def _new(self, answers: Sequence[NewAnswer]) -> list[Entry]:
        names = names_of(new.subject_id for new in answers)
        return [
            Entry(names.get(new.subject_id, ""), self._described(new, new.values, new.values))
            for new in answers
        ]

    def _restarted(self, answers: Sequence[Answer]) -> Section:
        entries = [
            Entry(self._name(answer), str(ReviewState(answer.review_state).label))
            for answer in answers
            if answer.review_state
        ]
        title = _("Requests that start again at the first step, even if they were approved or rejected")
        return Section("restarted", title, entries)

    def _change(self, correction: Edit) -> Entry:
        before, after = correction.answer.values, correction.content.values
        return self._entry(correction.answer, changed_keys(before, after), before, after)

    def _entry(self, answer: Answer, keys: Collection[str], *states: Mapping[str, Any]) -> Entry:
        return Entry(self._name(answer), self._described(answer, keys, *states))

    def _name(self, answer: Answer) -> str:
        serial = answer.number.rpartition("-")[2]  # as the list shows it on a phone
        return " · ".join(filter(None, [self._matching.name(answer), answer.subject_class, serial]))

    def _described(
        self, answer: Answer | NewAnswer, keys: Collection[str], *states: Mapping[str, Any]
    ) -> str:
        schema = schema_of(self.form, answer.version)
        withheld = withheld_keys(self.form, schema, answer.subject_id, self._matching.data_scope)
        if not self._shows_scores:
            withheld |= {field.key for field in schema.results}
        fields = (field for key, field in schema.fields.items() if key in keys and key not in withheld)
        return described(fields, sensitive_keys(self.form), *states)


def _says(field: Field, cell: object, stored: Any) -> bool:
    """Whether a filled cell is what an export has for the stored value, masked or not."""
    if says_nothing(stored):
        return False
    exported = meaning(field.cell(stored), field.parse)
    return cell == field.masked(stored) or meaning(cell, field.parse) == exported
