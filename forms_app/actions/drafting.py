"""Making and changing drafts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Self
from uuid import UUID

from django.db import IntegrityError
from django.utils.translation import gettext as _

from formcenter.errors import Conflict, InvalidInput, Problem, StaleRevision, refuse_any
from formcenter.transactions import retried_on_deadlock, writing
from forms_app.authoring import locked, own_form, require_may_change, visible_form
from forms_app.dictionaries import codes_used, dictionaries_used
from forms_app.drafts import checked_groups, missing_dictionary
from forms_app.form_settings import read_settings, settings_of
from forms_app.keywords import search_text
from forms_app.models import DEFAULT_APP_CODE, DictionaryUse, Form
from forms_app.settings_checks import audience_problems, checked_settings
from identity import audit
from identity.roles import Module
from identity.viewer import Viewer


@dataclass(frozen=True)
class Definition:
    """A whole form as its author writes it. `groups` and `settings` are JSON that has yet to be checked."""

    code: str
    name: str
    audience: Sequence[str]
    groups: Any
    app_code: str = DEFAULT_APP_CODE
    description: str = ""
    settings: Any = field(default_factory=dict)

    def without_roster(self) -> Self:
        """A copy is seldom for the same people, and on another server their ids are someone else's."""
        if not isinstance(self.settings, dict):
            return self
        return replace(self, settings={key: value for key, value in self.settings.items() if key != "roster"})


@retried_on_deadlock
def create_form(viewer: Viewer, definition: Definition) -> Form:
    viewer.require(Module.FORMS)
    require_may_change(viewer, viewer.school_id)
    form = Form(school_id=viewer.school_id)
    changes = _checked(form, vars(definition))
    with refusing_a_taken_code(definition.code), writing():
        _save(form, changes)
    return form


@retried_on_deadlock
def change_form(viewer: Viewer, uuid: UUID, revision: int, **sent: Any) -> Form:
    """Replaces the parts of the `Definition` that are given."""
    form = own_form(viewer, uuid)
    if form.revision != revision:
        raise StaleRevision
    changes = _checked(form, sent)
    with refusing_a_taken_code(changes.get("code", form.code)), writing():
        form = locked(form)
        if form.revision != revision:
            raise StaleRevision
        refuse_any(_fixed_by_publishing(form, changes))
        refuse_any(_retention_problems(viewer, form, changes.get("settings", form.settings)))
        _log_settings(viewer, form, changes.get("settings", form.settings))
        form.revision += 1
        _save(form, changes)
    return form


def copy_form(viewer: Viewer, uuid: UUID, code: str, name: str) -> Form:
    """A new draft in the viewer's school. A platform form is adapted this way."""
    source = visible_form(viewer, uuid)
    return create_form(viewer, portable_definition(source, code, name))


def portable_definition(form: Form, code: str, name: str) -> Definition:
    definition = Definition(
        code, name, form.audience, form.groups, form.app_code, form.description, form.settings
    )
    return definition.without_roster()


@contextmanager
def refusing_a_taken_code(code: str) -> Iterator[None]:
    """The unique constraint decides, so that two requests cannot both find the code free."""
    try:
        yield
    except IntegrityError:
        raise Conflict("code_taken", _("The code “%(code)s” is already in use.") % {"code": code}) from None


def _checked(form: Form, sent: Mapping[str, Any]) -> dict[str, Any]:
    changes, problems = dict(sent), list[Problem]()
    if "settings" in sent:
        try:
            changes["settings"] = checked_settings(form, sent["settings"])
        except InvalidInput as refusal:
            problems += refusal.problems
            del changes["settings"]
    anonymous = changes.get("settings", form.settings).get("anonymous", False)
    if "groups" in sent or anonymous > settings_of(form).anonymous:
        try:
            checked_groups(form.school_id, sent.get("groups", form.groups), anonymous=anonymous)
        except InvalidInput as refusal:
            problems += refusal.problems
    if changes.keys() & {"audience", "settings"}:
        settings = read_settings(changes.get("settings", form.settings))
        problems += audience_problems(changes.get("audience", form.audience), settings)
    refuse_any(problems)
    return changes


def _fixed_by_publishing(form: Form, changes: Mapping[str, Any]) -> Iterator[Problem]:
    """Links and answer numbers hold the code, and people answered on the promise of anonymity or not."""
    if not form.version:
        return
    message = _("This cannot change once the form has been published.")
    for name, path in (("code", "code"), ("app_code", "appCode")):
        if name in changes and changes[name] != getattr(form, name):
            yield Problem(path, message)
    if changes.get("settings", form.settings).get("anonymous", False) != settings_of(form).anonymous:
        yield Problem("settings.anonymous", message)


def _retention_problems(viewer: Viewer, form: Form, after: Mapping[str, Any]) -> Iterator[Problem]:
    """A shorter period erases answers, which the right to design forms does not allow."""
    was, days = settings_of(form).retention_days, read_settings(after).retention_days
    if form.version and days and (was is None or days < was) and not viewer.may_erase:
        message = _("Only a school admin with the right to answers may shorten how long they are kept.")
        yield Problem("settings.retentionDays", message)


def _log_settings(viewer: Viewer, form: Form, after: Mapping[str, Any]) -> None:
    """They hold without a publishing, and some decide who sees the answers that are already there."""
    before = form.settings
    changed = sorted(
        name for name in {*before, *after} if (before.get(name) or None) != (after.get(name) or None)
    )
    if form.version and changed:
        # A roster is a list of people, and may be long.
        told = {name: name in after if name == "roster" else after.get(name) or False for name in changed}
        audit.record(viewer.acting_in(form.school_id), "form.settings_changed", form.uuid.hex, **told)


def _save(form: Form, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        setattr(form, name, value)
    form.search_text = search_text(form.name, form.code)
    form.save()
    if "groups" in changes:
        _record_dictionary_uses(form)


def _record_dictionary_uses(form: Form) -> None:
    codes = codes_used(form.groups)
    # Locked, so that a deletion either sees these uses or has already happened.
    held = dictionaries_used(form.school_id, form.groups).select_for_update()
    refuse_any(
        missing_dictionary("groups", code) for code in codes - set(held.values_list("code", flat=True))
    )
    form.dictionary_uses.all().delete()
    DictionaryUse.objects.bulk_create(DictionaryUse(form=form, code=code) for code in codes)
