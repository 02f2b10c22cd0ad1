"""Rows that their subjects' forms start with. They are no answers, so they may lack required values."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from answers.actions.prefill import PrefillRows
from answers.models.changes import changed_keys
from answers.permissions.filling import Filler
from answers.permissions.prefill import require_takes_rows
from answers.selectors.answers import ScopedAnswers
from answers.selectors.bulk.compared import ComparedAnswers
from forms_app.fields.base import is_empty
from forms_app.permissions import Ability
from forms_app.schema.periods import period_of
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import fields_ever, schema_of, sensitive_keys
from identity.permissions import Viewer
from identity.selectors.names import names_of
from imports.importers.answer_cells import cell_value, described, refusals_noted, unmasked_keys
from imports.importers.answer_columns import is_name_heading, left_out, missing_subject, prefill_targets
from imports.importers.answers import AnswerImporter, form_to_import_into
from imports.importers.base import CheckResult, Importer, Row, WriteResult
from imports.importers.preview import Entry, Section
from imports.importers.subjects import Subjects, subject_column


class NewRow(NamedTuple):
    subject_id: int
    values: Mapping[str, Any]


class PrefillImporter(Importer[NewRow]):
    chunk_size = 500

    is_open_to = staticmethod(AnswerImporter.is_open_to)

    def _open(self, viewer: Viewer, target: str) -> None:
        self.form = form_to_import_into(viewer, target)
        require_takes_rows(self.form)
        schema, self._stored = schema_of(self.form), PrefillRows(viewer, self.form)
        self._fields = {key: field for key, field in schema.fields.items() if field.can_be_prefilled}
        self.name, self.targets = schema.name, prefill_targets(self.form)

    def missing_columns(self, keys: Collection[str]) -> Iterator[str]:
        yield from missing_subject(keys)
        if self._fields.keys().isdisjoint(keys):
            yield _("No column is matched to a question that can be prefilled.")

    def check(self, rows: Iterable[Row], keys: Collection[str]) -> CheckResult[NewRow]:
        rows = list(rows)
        # A row notes its empty cells too, so that what a family adds there counts as a change.
        filled = [key for key in self._fields if any(key in row.cells for row in rows)]
        name_keys = [key for key in filled if is_name_heading(self._fields[key].label)]
        subjects = Subjects(Filler(self.viewer, self.form), self._stored.data_scope)
        about = defaultdict[int, list[tuple[Row, dict[str, Any]]]](list)
        for row in rows:
            values = {key: self._value(row, key) for key in filled}
            if subject_id := subjects.named_in(row):
                with refusals_noted(row, subject_column(row)):
                    self._stored.require_subject(subject_id)
                # A question called 姓名 takes that column, which then no longer vouches for the number.
                for key in filter(values.get, name_keys):
                    if subjects.is_another_pupils(str(values[key]), subject_id):
                        row.add_problem(key, _("This is another pupil's name. Check whom the row is about."))
                about[subject_id].append((row, values))
        for row, _values in (pair for pairs in about.values() if len(pairs) > 1 for pair in pairs):
            row.add_problem(subject_column(row), _("Several rows are about this person. Keep one."))
        good = [NewRow(each, values) for each, [(row, values), *_more] in about.items() if not row.problems]
        before = self._stored.to_compare(unmasked_keys(rows, self._fields, sensitive_keys(self.form)))
        sections = [*self._changes(good, before), left_out(self.form, keys, self._fields)]
        new_rows = sum(each.subject_id not in before for each in good)
        return CheckResult(good, new_rows, [problem for row in rows for problem in row.problems], sections)

    def write(self, chunk: Sequence[NewRow]) -> WriteResult:
        added, replaced = self._stored.store(dict(chunk))
        return WriteResult(added=added, updated=replaced)

    def _value(self, row: Row, key: str) -> Any:
        field = self._fields[key]
        if not is_empty(value := row.read(key, partial(cell_value, field, False))):
            for problem in field.problems(value):
                row.add_problem(key, problem.msg)
        return value

    def _changes(self, rows: Sequence[NewRow], before: Mapping[int, Mapping[str, Any]]) -> list[Section]:
        people = [row.subject_id for row in rows]
        names, fields, sensitive = names_of(people), fields_ever(self.form), sensitive_keys(self.form)
        added, changed = [], []
        for subject_id, values in rows:
            keys = changed_keys(old := before.get(subject_id, {}), values)
            shown = [field for key, field in fields.items() if key in keys]
            if subject_id not in before:
                added.append(Entry(names[subject_id], described(shown, sensitive, values)))
            elif keys:
                changed.append(Entry(names[subject_id], described(shown, sensitive, old, values)))
        answers = ComparedAnswers(ScopedAnswers.for_viewer(self.viewer, self.form, Ability.HANDLE))
        answered = {
            each.subject_id for each in answers.about(people, period_of(settings_of(self.form)).first)
        }
        return [
            Section("changed", _("Rows that replace an earlier one"), changed),
            Section("added", _("New rows"), added),
            Section(
                "answered",
                _("People who have already answered. Their answers do not change"),
                [Entry(names[each]) for each in people if each in answered],
            ),
        ]
