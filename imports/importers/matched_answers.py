"""Which answer each row of corrections is about: by its id, or else by its subject."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from answers.models import Answer
from answers.permissions.filling import Filler
from answers.selectors.answers import ScopedAnswers
from answers.selectors.bulk.compared import ComparedAnswers
from answers.selectors.detail import VisibleAnswer
from answers.selectors.headings import MetaColumn
from forms_app.models import Form
from forms_app.permissions import Ability
from forms_app.schema.settings import OncePer, settings_of
from forms_app.schema.versions import fields_ever
from identity.models.spellings import name_key
from identity.permissions import Viewer
from identity.selectors.names import names_of
from imports.importers.answer_cells import unmasked_keys
from imports.importers.base import Row
from imports.importers.known_answers import answer_id
from imports.importers.subjects import Subjects
from spreadsheets.reading.cells import as_text


def has_one_answer_each(form: Form) -> bool:
    return settings_of(form).once_per is OncePer.SUBJECT


class MatchedAnswers:
    """A row that is neither in `pairs` nor `without_answer` has been given a problem."""

    def __init__(self, viewer: Viewer, form: Form, rows: Sequence[Row]) -> None:
        answers = ScopedAnswers.for_viewer(viewer, form, Ability.HANDLE)
        self._answers = ComparedAnswers(answers, unmasked_keys(rows, fields_ever(form), answers.masked_keys))
        self.data_scope = answers.data_scope
        self._subjects = Subjects(Filler(viewer, form), self.data_scope)
        self._names: dict[int | None, str] = {}
        others = [row for row in rows if MetaColumn.ANSWER_ID not in row.cells]
        found = self._by_id([row for row in rows if MetaColumn.ANSWER_ID in row.cells])
        if has_one_answer_each(form):
            found |= self._by_subject(others)
        rows_of = defaultdict[int, list[Row]](list)
        for row in rows:
            if row.position in found:
                rows_of[found[row.position].answer.id].append(row)
        for row in (row for same in rows_of.values() if len(same) > 1 for row in same):
            message = _("Several rows are about answer %(number)s. Keep one.")
            row.add_problem(None, message % {"number": found.pop(row.position).answer.number})
        self.pairs = [(row, found[row.position]) for row in rows if row.position in found]
        self.without_answer = [row for row in others if row.position not in found and not row.problems]

    def name(self, answer: Answer) -> str:
        return self._names.get(answer.subject_id, "")

    def _by_id(self, rows: Sequence[Row]) -> dict[int, VisibleAnswer]:
        ids = [answer_id(row) for row in rows]
        stored = self._answers.positions_of(list(filter(None, ids)))
        in_scope = {seen.answer.uuid: seen for seen in self._answers.to_edit(positions=list(stored.values()))}
        self._names |= names_of(
            person for seen in in_scope.values() for person in (seen.answer.subject_id, seen.answer.target_id)
        )
        found = {}
        for row, wanted in zip(rows, ids, strict=True):
            if wanted is None or wanted not in stored:
                row.add_problem(MetaColumn.ANSWER_ID, _("This form has no answer with this ID."))
            elif not (seen := in_scope.get(wanted)):
                message = _("This answer is outside your data scope, or has been erased.")
                row.add_problem(MetaColumn.ANSWER_ID, message)
            # Such as after sorting one column alone, which would give each child another's values.
            elif column := self._subjects.contradiction(row, seen.answer.subject_id, self.name(seen.answer)):
                message = _("The answer with this row's ID is about “%(name)s”.")
                row.add_problem(column, message % {"name": self.name(seen.answer)})
            elif self._names_another_teacher(row, seen.answer):
                message = _("The answer with this row's ID rates “%(name)s”.")
                row.add_problem(MetaColumn.TARGET, message % {"name": self._names[seen.answer.target_id]})
            else:
                found[row.position] = seen
        return found

    def _names_another_teacher(self, row: Row, answer: Answer) -> bool:
        said = row.read(MetaColumn.TARGET, as_text)
        return bool(said and answer.target_id and name_key(said) != name_key(self._names[answer.target_id]))

    def _by_subject(self, rows: Sequence[Row]) -> dict[int, VisibleAnswer]:
        people = [self._subjects.named_in(row) for row in rows]
        about = defaultdict[int | None, list[VisibleAnswer]](list)
        for seen in self._answers.to_edit(people=sorted(set(filter(None, people)))):
            about[seen.answer.subject_id].append(seen)
        self._names |= names_of(about)
        found = {}
        for row, person in zip(rows, people, strict=True):
            if len(about[person]) > 1:  # from before the form took only one
                message = _("There are several answers about this person. Add the column “Answer ID”.")
                row.add_problem(None, message)
            elif about[person]:
                found[row.position] = about[person][0]
        return found
