"""The rows that a form starts with, as staff import, count and remove them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from answers.models import PrefillRow
from answers.models.changes import changed_keys
from answers.permissions.filling import expected_people
from answers.permissions.prefill import require_takes_rows, rows_in
from answers.permissions.scopes import DataScope, staff_scope
from answers.selectors.masking import log_disclosure
from answers.submission.prefill import fitting
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.db.upserts import upsert
from formcenter.errors import Conflict, Forbidden
from forms_app.models import Form
from forms_app.permissions import Ability, rights_on
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from forms_app.selectors.open_or_closed import require_ever_published
from identity.actions import audit
from identity.permissions import Viewer

Values = Mapping[str, Any]


@dataclass(frozen=True)
class RowCounts:
    count: int
    outdated: int
    """Those with a value that the current version does not take."""
    imported_at: datetime | None


class Stored(NamedTuple):
    added: int
    replaced: int


class PrefillRows:
    """One form's rows in one school, as far as one person may handle them."""

    def __init__(self, viewer: Viewer, form: Form) -> None:
        self.viewer, self.form, rights = viewer, form, rights_on(viewer, form)
        self.data_scope: DataScope = staff_scope(rights, Ability.HANDLE)
        require_ever_published(form)
        self._rows = PrefillRow.objects.filter(rows_in(rights, self.data_scope))

    def counts(self) -> RowCounts:
        schema, rows = schema_of(self.form), list(self._rows.values_list("values", "imported_at"))
        outdated = sum(bool(changed_keys(values, fitting(schema, values))) for values, _time in rows)
        return RowCounts(len(rows), outdated, max((time for _values, time in rows), default=None))

    def to_compare(self, keys: Collection[str]) -> dict[int, Values]:
        """By subject, and unmasked. Comparing sensitive `keys` with a sheet is logged as a search."""
        if found := dict(self._rows.values_list("member__person", "values")):
            log_disclosure(self.viewer, self.form, "sensitive.searched", keys)
        return found

    def require_subject(self, subject_id: int) -> None:
        if not self.data_scope.covers_as_staff(subject_id):
            raise Forbidden("outside_scope", _("This person is outside your data scope."))
        if subject_id not in self._members:
            raise Conflict("not_asked", _("This form does not ask about this person."))

    @retried_on_deadlock
    def store(self, rows: Mapping[int, Values]) -> Stored:
        """Each replaces its subject's earlier row."""
        require_takes_rows(self.form)
        for subject_id in rows:
            self.require_subject(subject_id)
        new = [PrefillRow(form=self.form, member_id=self._members[each], values=rows[each]) for each in rows]
        with writing():
            _form_row(self.form.id).update(has_prefill_rows=True)
            before = dict(self._rows.filter(member__person__in=rows).values_list("member__person", "values"))
            upsert(PrefillRow, new, "values", "imported_at", key=("form", "member"))
            replaced = sum(bool(changed_keys(values, rows[each])) for each, values in before.items())
            stored = Stored(len(rows) - len(before), replaced)
            if any(stored):
                audit.record(self.viewer, "prefill.imported", self.form.uuid.hex, count=sum(stored))
        return stored

    @retried_on_deadlock
    @writing()
    def remove(self) -> int:
        if count := erase_rows(self.form, self._rows):
            audit.record(self.viewer, "prefill.removed", self.form.uuid.hex, count=count)
        return count

    @cached_property
    def _members(self) -> dict[int, Any]:
        asked = expected_people(settings_of(self.form), schema_of(self.form), self.viewer.school_id)
        return dict(asked.values_list("person", "id"))


@retried_on_deadlock
@writing()
def erase_rows(form: Form, rows: QuerySet[PrefillRow]) -> int:
    """Returns their number."""
    list(_form_row(form.id).select_for_update().values_list("id"))  # or an import could come in between
    count, _by_table = rows.filter(form=form).delete()
    _form_row(form.id).update(has_prefill_rows=PrefillRow.objects.filter(form=form).exists())
    return count


def _form_row(form_id: int) -> QuerySet[Form]:
    return Form.objects.filter(id=form_id)
