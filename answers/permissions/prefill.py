"""Who gets the row that a subject's form starts with, and who may import one.

- The subject gets it if they are in the audience, and a guardian if they may answer for the subject.
- Staff get it if they may reveal that subject's answers. They import and remove it if they may handle those.
- Nobody else may answer for a subject who has a row, since the answer would show it.
"""

from django.db.models import Q
from django.utils.translation import gettext as _

from answers.permissions.filling import Filler
from answers.permissions.scopes import DataScope, Scope, staff_scope
from formcenter.errors import Conflict, Forbidden
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights
from forms_app.schema.settings import settings_of


def takes_rows(form: Form) -> bool:
    """A row would name the author of an anonymous answer, and nobody fills a lookup form."""
    settings = settings_of(form)
    return not (settings.anonymous or settings.lookup)


def uses_rows(form: Form) -> bool:
    return form.has_prefill_rows and takes_rows(form)


def require_takes_rows(form: Form) -> None:
    if not takes_rows(form):
        raise Conflict("not_prefillable", _("An anonymous form or a lookup form cannot be prefilled."))


def looks_as_staff(filler: Filler, subject_id: int) -> bool:
    """Whether they get the subject's row by their right to reveal answers, and not as family."""
    if not uses_rows(filler.form) or filler.answers_as_family(subject_id):
        return False
    rights, reveal = filler.rights, Ability.REVEAL
    return reveal in rights.abilities and staff_scope(rights, reveal).covers_as_staff(subject_id)


def require_row(filler: Filler, subject_id: int) -> None:
    if not (filler.answers_as_family(subject_id) or looks_as_staff(filler, subject_id)):
        message = _("This form is prefilled with details of that person, which you may not see.")
        raise Forbidden("prefill_forbidden", message)


def rows_in(rights: FormRights, data_scope: DataScope) -> Q:
    """A condition on rows: those whose subjects the scope covers as staff."""
    in_school = Q(form=rights.form.id, member__school=rights.viewer.school_id)
    pupils = data_scope.people.get(Scope.TEACHING_CLASS, ())
    return in_school if data_scope.is_whole else in_school & Q(member__person__in=pupils)
