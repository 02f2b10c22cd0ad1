"""Changes to a form that would show more of the answers that it already has.

Only someone who sees all of a form's answers may show more of them, and nobody opens them to families.
A lookup form's rows were promised to nobody, so they may be opened. No form becomes one once it has answers.
"""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from answers.models import Ledger
from answers.permissions.once_per.targets import lacks_own_ratings
from answers.permissions.scopes import reveals_all
from answers.permissions.visibility_settings import Visibility, visibility_of
from formcenter.errors import Forbidden, InvalidInput, Problem
from forms_app.models import Form
from forms_app.permissions import FormRights
from forms_app.schema.settings import FormSettings, settings_of
from forms_app.schema.succession import earlier_definitions
from forms_app.schema.versions import Schema, schema_of, sensitive_keys


def require_no_widening(
    rights: FormRights, settings: FormSettings, schema: Schema, other_steps: bool = False, **signal: Any
) -> None:
    """Nobody may grant access that they lack, and submitters were told whether families would read."""
    form = rights.form
    before, after = visibility_of(form), Visibility.of(settings, schema)
    to_families = not after.subjects <= before.subjects or after.guardians > before.guardians
    stays_lookup = before.only_while_open and after.only_while_open
    to_others = (
        (to_families and stays_lookup)
        or after.teachers > before.teachers
        or after.pupils > before.pupils
        or after.targets > before.targets
        or after.answering_guardians > before.answering_guardians
        or after.only_while_open < before.only_while_open
        or _exposes_sensitive(form, schema)
    )
    if after.only_while_open > before.only_while_open and has_answers(form):
        message = _("A form that has answers cannot become a lookup form. Copy it, and change the copy.")
        raise Forbidden("would_widen", message)
    if settings.per_school != settings_of(form).per_school and has_answers(form):
        message = _(
            "A form that has answers cannot change to or from one answer for each school. "
            "Copy it, and change the copy."
        )
        raise Forbidden("would_widen", message)
    if to_families and not stays_lookup and has_answers(form):
        message = _(
            "People have answered on the promise that subjects or guardians would not read it. "
            "Copy the form to ask again with this setting."
        )
        raise Forbidden("would_widen", message)
    if other_steps and not may_change_steps(rights):
        message = _(
            "A step's people read the answers. Only someone who may see all of them, "
            "sensitive values too, may change the steps of a published form."
        )
        raise Forbidden("would_widen", message)
    if to_others and (form.has_prefill_rows or has_answers(form)) and not _sees_all(rights):
        message = _(
            "This would show more of the answers already given. "
            "Only someone who may see all of them, sensitive values too, may do that."
        )
        raise Forbidden("would_widen", message)


def _sees_all(rights: FormRights) -> bool:
    return reveals_all(rights) and not lacks_own_ratings(rights.viewer, rights.form)


def require_same_targets(rights: FormRights, settings: FormSettings, **signal: Any) -> None:
    """Earlier answers would rate nobody, or be shown to the teachers whom they rate."""
    if settings.per_teacher == settings_of(rights.form).per_teacher:
        return
    list(Ledger.objects.select_for_update().filter(form=rights.form))  # waits for a submit that is under way
    if has_answers(rights.form):
        message = _(
            "A form that has answers cannot start or stop rating teachers. Copy it, and change the copy."
        )
        raise InvalidInput(Problem("settings.oncePer", message))


def may_change_steps(rights: FormRights) -> bool:
    return not rights.form.version or reveals_all(rights)


def answered_ledgers(form: Form) -> QuerySet[Ledger]:
    """An answer in the bin can be restored, and a held one will be released, so both count."""
    return Ledger.objects.filter(Q(last_position__gt=0) | Q(held__gt=0), form=form)


def has_answers(form: Form) -> bool:
    return answered_ledgers(form).exists()


def _exposes_sensitive(form: Form, schema: Schema) -> bool:
    """Whether the schema unmasks a field or gives it a new quota: a full option shows how many chose it."""
    if not (sensitive := sensitive_keys(form)):
        return False
    current = schema_of(form).fields
    for key, earlier in earlier_definitions(form, schema).items():
        field = schema.fields[key]
        # One that is sensitive only by an earlier version's formula stays so, with that formula's inputs.
        is_marked = key in sensitive and (key not in current or current[key].sensitive)
        if is_marked and not field.sensitive:
            return True
        counts_sensitive = key in sensitive or any(each.key in sensitive for each in earlier)
        if (
            counts_sensitive
            and not field.quotas().items() <= (earlier[-1].quotas() if earlier else {}).items()
        ):
            return True
    return False
