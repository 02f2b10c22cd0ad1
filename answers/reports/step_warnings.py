"""What an author should know about a form's steps before they are in effect."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from answers.permissions.changing import is_bureaus
from answers.permissions.reached import classes_reached, guardians_answer
from answers.permissions.steps import Staffing
from forms_app.models import Audience, Form
from forms_app.permissions import is_limited_to_classes, leaders_of, own_classes, schools_covered
from forms_app.schema.publish_checks import draft_schema
from forms_app.schema.settings import FormSettings
from forms_app.schema.steps import By, Step, checked_condition
from forms_app.schema.versions import Schema, schema_of, sensitive_keys
from identity.models.roles import PLATFORM
from identity.permissions import Viewer
from identity.selectors.classes import classes_in

MOST_CLASSES_NAMED = 10


@dataclass
class StepWarnings:
    """They name posts and classes, never people."""

    viewer: Viewer
    form: Form
    settings: FormSettings
    schema: Schema
    """Gives the audience."""

    def __iter__(self) -> Iterator[str]:
        for step in self.settings.steps:
            for warning in (*self._gaps(step), *self._sensitive_inputs(step)):
                yield _about(step, warning)

    def until_published(self) -> Iterator[str]:
        for step in self.settings.steps if self.form.version else ():
            if step.condition and not checked_condition(step.condition, schema_of(self.form)):
                message = _(
                    "Its condition reads a question or option that is not published yet. "
                    "Until you publish, every request takes this step."
                )
                yield _about(step, message)

    def _gaps(self, step: Step) -> Iterator[str]:
        if is_bureaus(self.form, step):
            yield from self._schools_left_out(step)
        elif step.by is By.PEOPLE:
            yield from self._named_gaps(step)
        elif step.by is not By.ASSIGNEE:
            yield from self._class_gaps(step)
            yield from self._classless(step)

    def _schools_left_out(self, step: Step) -> Iterator[str]:
        """A school that looks at the form is not told of the others."""
        asked = set(filter(self.settings.asks_school, schools_covered(self.viewer, self.form) or ()))
        named = (each for each in leaders_of(self.form, PLATFORM) if each.user_id in step.people)
        if count := len(asked.difference(*(leader.schools for leader in named))):
            message = ngettext(
                "In %(count)d school the form is shared with nobody whom it names, "
                "so its requests go to the platform's admins.",
                "In %(count)d schools the form is shared with nobody whom it names, "
                "so their requests go to the platform's admins.",
                count,
            )
            yield message % {"count": count}

    def _named_gaps(self, step: Step) -> Iterator[str]:
        present = self._staffing.own_people(step, None)
        if not present:
            message = (
                _("Everyone whom it names has left the staff, so requests go to %(others)s.")
                if step.people
                else _("It names nobody, so requests go to %(others)s.")
            )
            yield message % {"others": self._stand_ins(step, None)}
        elif count := len(step.people) - len(present):
            message = ngettext(
                "%(count)d person whom it names has left the staff.",
                "%(count)d people whom it names have left the staff.",
                count,
            )
            yield message % {"count": count}

    def _class_gaps(self, step: Step) -> Iterator[str]:
        by_stand_ins = defaultdict(list)
        for class_id in self._classes:
            if not self._staffing.own_people(step, class_id):
                by_stand_ins[self._stand_ins(step, class_id)].append(class_id)
        message = (
            _("There is no class teacher for %(classes)s, so their requests go to %(others)s.")
            if step.by is By.CLASS_TEACHER
            else _("There is no grade head for %(classes)s, so their requests go to %(others)s.")
        )
        for others, class_ids in by_stand_ins.items():
            yield message % {"classes": self._class_names(class_ids), "others": others}

    def _classless(self, step: Step) -> Iterator[str]:
        others = {"others": self._stand_ins(step, None)}
        if Audience.TEACHER in self.schema.audiences:
            yield _("Teachers are in no class, so their own requests go to %(others)s.") % others
        if Audience.PARENT in self.schema.audiences and not guardians_answer(self.settings, self.schema):
            yield _("Parents are in no class, so requests about themselves go to %(others)s.") % others
        if None in self._pupils_classes and not is_limited_to_classes(self.viewer):
            yield _("Some pupils are in no class, so their requests go to %(others)s.") % others

    def _sensitive_inputs(self, step: Step) -> Iterator[str]:
        if not (step.condition and (condition := checked_condition(step.condition, self._draft))):
            return
        published = sensitive_keys(self.form)
        inputs = (field for key, field in self._draft.fields.items() if key in condition.inputs)
        message = _(
            "Its condition reads the sensitive question “%(label)s”. "
            "Whoever sees which steps a request takes "
            "can tell something of that answer, even where it is masked."
        )
        yield from (
            message % {"label": each.label} for each in inputs if each.sensitive or each.key in published
        )

    def _stand_ins(self, step: Step, class_id: UUID | None) -> str:
        """For a step that has nobody of its own."""
        if self.form.school_id == PLATFORM:
            return _("each school's admins")
        posts = [_("the form's managers"), _("the school's admins")]
        if step.by is By.CLASS_TEACHER:
            posts.insert(0, _("the grade head"))
        groups = self._staffing.in_turn(self.form, step, class_id)
        next(groups)
        filled = (post for post, people in zip(posts, groups, strict=False) if people)
        return next(filled, _("the platform's admins"))

    def _class_names(self, class_ids: list[UUID]) -> str:
        shown = [each for each in class_ids if each in self._nameable][:MOST_CLASSES_NAMED]
        names = [self._classes[each] for each in shown]
        if count := len(class_ids) - len(shown):
            names.append(
                ngettext("%(count)d other class", "%(count)d other classes", count) % {"count": count}
            )
        return pgettext("between names", ", ").join(names)

    @cached_property
    def _nameable(self) -> set[UUID]:
        """Someone who is limited to their own classes learns no other's staffing."""
        return own_classes(self.viewer) if is_limited_to_classes(self.viewer) else set(self._classes)

    @cached_property
    def _pupils_classes(self) -> set[UUID | None]:
        return classes_reached(self.settings, self.schema, self.form.school_id)

    @cached_property
    def _classes(self) -> Mapping[UUID, str]:
        classes = classes_in(self.form.school_id)
        return {each.id: each.name for each in classes if each.id in self._pupils_classes}

    @cached_property
    def _staffing(self) -> Staffing:
        return Staffing(self.form.school_id)

    @cached_property
    def _draft(self) -> Schema:
        return draft_schema(self.form)


def _about(step: Step, warning: str) -> str:
    return _("Step “%(name)s”: %(warning)s") % {"name": step.name, "warning": warning}
