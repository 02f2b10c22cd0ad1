"""Who rates whom under `oncePer: teacher`, and what a teacher may know of it.

- A pupil rates the teachers whom their class has today.
- On an anonymous form, no scope holds the answers that rate its viewer: see `answers.permissions.scopes`.
- Under `targetsSee` a teacher gets their own totals, without any right, while the form is closed.
"""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from answers.models import Participation
from formcenter.errors import Conflict, InvalidInput, Problem
from forms_app.fields.base import Chart, Field
from forms_app.models import Form
from forms_app.schema.settings import FormSettings, settings_of
from identity.models.roles import STAFF_ROLES
from identity.permissions import Viewer
from identity.selectors.classes import classes_taught_by, teachers_of


@dataclass(frozen=True)
class Target:
    user_id: int
    name: str
    subject: str
    answered: bool = False


class NoTeachers(Conflict):
    def __init__(self) -> None:
        message = _("Here pupils rate the teachers of their class, and there are none to rate.")
        super().__init__("no_teachers", message)


def targets_of(school_id: int, pupils: Collection[int]) -> dict[int, list[Target]]:
    """For those of them who have any. The class teacher comes first."""
    places = teachers_of(school_id, pupils).order_by("-is_class_teacher", "school_subject", "person")
    found: dict[int, dict[int, Target]] = {}
    columns = ["pupil", "person", "person__name", "school_subject"]
    for pupil, teacher, name, subject in places.values_list(*columns):
        found.setdefault(pupil, {}).setdefault(teacher, Target(teacher, name, subject))
    return {pupil: list(teachers.values()) for pupil, teachers in found.items()}


def checked_target(
    settings: FormSettings, school_id: int, subject_id: int, target_id: int | None
) -> Target | None:
    if not settings.per_teacher:
        if target_id is not None:
            raise InvalidInput(Problem("targetId", _("This form does not rate teachers.")))
        return None
    if not (targets := targets_of(school_id, [subject_id]).get(subject_id)):
        raise NoTeachers
    if target_id is None:
        raise InvalidInput(Problem("targetId", _("Say which teacher this answer rates.")))
    for target in targets:
        if target.user_id == target_id:
            return target
    problem = Problem("targetId", _("This is not one of the teachers of the pupil's class."))
    raise InvalidInput(problem, reason="not_their_teacher")


def lacks_own_ratings(viewer: Viewer, form: Form) -> bool:
    """Whether the form may have answers that are kept from the viewer, because they rate them."""
    if not settings_of(form).hides_from_targets:
        return False
    rated = Participation.objects.filter(ledger__form=form, target_id=viewer.user_id)
    return classes_taught_by(viewer.user_id, viewer.school_id).exists() or rated.exists()


def may_be_rated(viewer: Viewer) -> bool:
    return not viewer.roles.isdisjoint(STAFF_ROLES)


def sees_own_totals(viewer: Viewer, form: Form) -> bool:
    return settings_of(form).targets_see and may_be_rated(viewer)


def target_sees(field: Field) -> bool:
    """Whether a teacher's own totals have this question: no free text, and nothing that a right guards."""
    is_guarded = field.sensitive or field.is_secret or field.singles_out or field.identifies
    return field.chart != Chart.NONE and not is_guarded
