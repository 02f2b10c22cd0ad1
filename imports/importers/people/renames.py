"""The rows that give a known person another name. Each is a problem until the admin confirms it."""

from dataclasses import replace

from django.utils.translation import gettext as _

from identity.actions.snapshot import Snapshot
from identity.actions.takeovers import changes_kind, is_other_name, roles_and_class
from identity.selectors.person_values import with_number
from imports.importers.people.rows import PersonRow
from imports.importers.preview import Choices, Entry, Section


class Renames:
    def __init__(self, snapshot: Snapshot, choices: Choices) -> None:
        self._snapshot, self._all = snapshot, choices.rename_all
        self._confirmed = snapshot.user_ids(choices.renames)
        self._entries: dict[tuple[int | None, str | None], Entry] = {}

    def decided(self, listed: PersonRow) -> PersonRow:
        """Passes the admin's choice on to the record, and notes the row for the preview."""
        known, record = self._snapshot.find(listed.key), listed.record
        if not known or not is_other_name(record, known.state) or changes_kind(record, known.state):
            return listed
        state, ticked = known.state, self._all or known.user_id in self._confirmed
        text = _("%(about)s → in the list: %(listed)s") % {
            "about": roles_and_class(state),
            "listed": ", ".join([record.name or "", *(record.classes or ())]),
        }
        entry = Entry(with_number(state.name, state.number), text, known.user_id, ticked)
        self._entries[known.user_id, record.name] = entry
        return replace(listed, record=replace(record, may_rename=ticked))

    def section(self) -> Section:
        title = _("Another name under a known number. Tick only a real change of name")
        return Section("renames", title, list(self._entries.values()))
