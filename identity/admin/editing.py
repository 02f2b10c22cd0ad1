"""Pages that change what is stored. Each carries what it showed, so that Save undoes nothing unseen."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, ClassVar, NamedTuple, TypeVar
from uuid import UUID, uuid4

import orjson
from django import forms
from django.core.signing import BadSignature, Signer
from django.db import IntegrityError
from django.db.models import Model, QuerySet
from django.http import HttpRequest, QueryDict
from django.utils.text import capfirst
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Refusal
from identity.actions import audit
from identity.admin.forms import RepeatableForm, Repeated, Resend
from identity.api.session import viewer_of
from identity.models import AuditEntry
from identity.selectors.changes import change_text
from identity.selectors.person_values import value_text

Result = TypeVar("Result")


class Fact(NamedTuple):
    """One stored thing that a page shows. Only `value` is compared; the rest tells the admin of a change."""

    value: Any
    label: Any
    text: str


Facts = dict[str, Fact]
"""A fact with the name of a field is that field's initial value."""


class EditForm(RepeatableForm):
    """Saves once, and only if its facts are still as the page showed them.

    Otherwise the page comes back with what changed meanwhile, merged with what was typed.
    """

    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, request: HttpRequest, **initial: Any) -> None:
        self.viewer = viewer_of(request)
        self.facts = _as_json(self.read())
        self.meanwhile: list[str] = []
        stored = {key: fact.value for key, fact in self.facts.items()}
        super().__init__(request, **initial | stored, shown=_signer().sign_object(self.facts, compress=True))

    def read(self) -> Facts:
        """From the database, each time. A page that adds a row has none."""
        raise NotImplementedError

    def lock(self) -> None:
        """Takes the lock that every writer of these facts takes."""
        raise NotImplementedError

    def is_ready(self) -> bool:
        if not self.is_bound:
            return False
        self._stop_repeat()
        shown = self._shown()
        # After a switch of school everything differs, and `clean` names that cause.
        if _values(shown) == _values(self.facts) or self.data["in_school"] != str(self.viewer.school_id):
            return self.is_valid()
        self.meanwhile = _changes(shown, self.facts)
        data = self.sent.copy()
        self.merge(data, shown)
        data["shown"] = self.initial["shown"]
        self.data = data
        return False

    def run(self, action: Callable[[], Result]) -> Result:
        try:
            return self._run_locked(action)
        except (Refusal, Resend, IntegrityError):
            self._stop_repeat()  # of a double click, the other request came first
            raise

    def merge(self, data: QueryDict, shown: Facts) -> None:
        """Brings `data` up to date: what the admin did not touch takes its present value."""
        for name, field in self.fields.items():
            now, before = self[name].initial, shown.get(name)
            typed = field.widget.value_from_datadict(data, self.files, name)
            if name in self.facts and before and isinstance(now, list):
                was, stays = set(map(str, before.value)), list(map(str, now))
                kept = [each for each in typed if each in stays or each not in was]
                data.setlist(name, kept + [each for each in stays if each not in {*was, *kept}])
            elif typed is None or (
                name in self.facts and not (before and field.has_changed(before.value, typed))
            ):
                put(data, name, now)

    @retried_on_deadlock
    @writing()
    def _run_locked(self, action: Callable[[], Result]) -> Result:
        self.lock()
        if _values(_as_json(self.read())) != _values(self.facts):
            raise Resend
        with audit.first_entry_as(self._entry_id()):
            return action()

    def _stop_repeat(self) -> None:
        if entry := AuditEntry.objects.filter(id=self._entry_id()).first():
            raise Repeated(entry)

    def _entry_id(self) -> UUID:
        key = f"{self.viewer.user_id} {self.request_key}"
        return audit.entry_id("console save", key) if self.request_key else uuid4()

    def _shown(self) -> Facts:
        try:
            return {
                key: Fact(*fact) for key, fact in _signer().unsign_object(self.data.get("shown", "")).items()
            }
        except BadSignature:
            return {}


class RowForm(EditForm):
    """Edits the columns `watched` of a row, or adds a row."""

    watched: ClassVar[tuple[str, ...]]

    def __init__(self, request: HttpRequest, row: Model | None, **initial: Any) -> None:
        self.row = row
        super().__init__(request, **initial)

    def read(self) -> Facts:
        return {name: _column(row, name) for row in self._stored() for name in self.watched}

    def lock(self) -> None:
        _lock(self._stored())

    def differs(self) -> bool:
        """Whether anything that was sent differs from the row."""
        return not set(self.watched).isdisjoint(self.changed_data)

    def _stored(self) -> list[Model]:
        return list(type(self.row)._default_manager.filter(pk=self.row.pk)) if self.row else []


class ChosenRowsForm(EditForm):
    """Confirms an action that overwrites the columns `watched` of the chosen rows."""

    watched: ClassVar[tuple[str, ...]]

    def __init__(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        self.rows = rows
        super().__init__(request)

    def read(self) -> Facts:
        facts = {}
        for row in self.rows.all():
            columns = [_column(row, name) for name in self.watched]
            text = ", ".join(f"{each.label} {each.text}" for each in columns)
            facts[str(row.pk)] = Fact([each.value for each in columns], str(row), text)
        return facts

    def lock(self) -> None:
        _lock(list(self.rows.all()))


def put(data: QueryDict, name: str, value: Any) -> None:
    """Sets a field of `data` as a browser would send it."""
    values = value if isinstance(value, list) else [value]
    data.setlist(name, [str(each) for each in values if each is not None and each is not False])
    if not data.getlist(name):
        del data[name]


def _signer() -> Signer:
    return Signer(salt="console page")


def _lock(rows: list[Model]) -> None:
    if rows:
        list(type(rows[0])._default_manager.select_for_update().filter(pk__in=[row.pk for row in rows]))


def _column(row: Any, name: str) -> Fact:
    value = getattr(row, name)
    if isinstance(value, datetime):
        text = f"{localtime(value):%Y-%m-%d %H:%M:%S}"
    else:
        text = value_text(name, value if isinstance(value, bool) else str(value), {})
    return Fact(value, capfirst(row._meta.get_field(name).verbose_name), text)


def _as_json(facts: Facts) -> Facts:
    """As they come back from the page: sets are sorted lists, and labels are translated."""
    return {
        key: Fact(orjson.loads(orjson.dumps(value, default=sorted)), str(label), text)
        for key, (value, label, text) in facts.items()
    }


def _values(facts: Facts) -> dict[str, Any]:
    return {key: fact.value for key, fact in facts.items()}


def _changes(shown: Facts, now: Facts) -> list[str]:
    missing, lines = Fact(..., "", _("(none)")), []
    for key in now | shown:
        old, new = shown.get(key, missing), now.get(key, missing)
        if old.value != new.value:
            lines.append(change_text(new.label or old.label, old.text, new.text))
    return list(dict.fromkeys(lines))
