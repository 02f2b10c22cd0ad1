"""Whether a draft differs from the current version, and whether it may be published."""

from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from formcenter.errors import Problem
from forms_app.dictionaries.references import dictionaries_used, with_items
from forms_app.fields.base import Field, Spec
from forms_app.markdown import texts_in
from forms_app.models import Form
from forms_app.schema.drafts import checked_groups
from forms_app.schema.settings import settings_of
from forms_app.schema.steps import condition_problems
from forms_app.schema.versions import Schema, fields_ever, schema_of


def draft_schema(form: Form) -> Schema:
    """With the dictionaries as they are now, which can make a saved draft invalid."""
    groups = checked_groups(form.school_id, form.groups, anonymous=settings_of(form).anonymous)
    return Schema.build(0, form.name, form.description, form.audience, groups, form.format)


def is_current_version(form: Form, groups: Sequence[Spec]) -> bool:
    """Whether the current version holds the draft, whose groups are given with their options inline."""
    if not form.version:
        return False
    current = schema_of(form)
    published = current.name, current.description, current.format, list(current.audiences), current.specs
    return published == (form.name, form.description, form.format, form.audience, groups)


def draft_changed(form: Form) -> bool:
    """Whether publishing would make a version, for an edit or for a changed dictionary."""
    used = dictionaries_used(form.school_id, form.groups)
    return not is_current_version(form, with_items(form.groups, dict(used.values_list("code", "items"))))


def publishing_problems(form: Form, draft: Schema) -> Iterator[Problem]:
    if not any(section.fields for section in draft.sections):
        yield Problem("groups", _("Add at least one question before publishing."))
    yield from _missing_files(form, draft)
    yield from condition_problems(settings_of(form).steps, draft)
    earlier = fields_ever(form)
    for group_index, section in enumerate(draft.sections):
        for index, field in enumerate(section.fields):
            for problem in (*_kind_change_problems(field, earlier), *_anonymous_quota_problems(form, field)):
                yield problem.under(f"groups[{group_index}].fields[{index}]")


def _missing_files(form: Form, draft: Schema) -> Iterator[Problem]:
    """A draft may name them, as one from another server does."""
    own = set(form.file_uses.values_list("file__uuid", flat=True)) if draft.files else set()
    message = _(
        "This form does not have the picture or file “%(name)s”. Take it out of the text, and add it again."
    )
    for path, text in texts_in(draft.description, draft.format, draft.specs):
        missing = [name for file, name in text.files.items() if file not in own]
        yield from (Problem(path, message % {"name": name[:100]}) for name in missing)


def _anonymous_quota_problems(form: Form, field: Field) -> Iterator[Problem]:
    if field.quotas() and settings_of(form).anonymous:
        message = _("An anonymous form cannot limit an option's seats: those left show what was just chosen.")
        yield Problem("options", message)


def _kind_change_problems(field: Field, earlier: Mapping[str, Field]) -> Iterator[Problem]:
    """A key is one export column and one index, so its values must stay of one kind."""
    if (before := earlier.get(field.key)) is None or not field.takes_value:
        return
    if before.kind != field.kind:
        message = _(
            "This key was published for “%(label)s”, which holds another kind of value. "
            "Give the field a new key."
        )
        yield Problem("type", message % {"label": before.label})
        return
    for index, column in enumerate(field.columns.values()):
        yield from (
            problem.under(f"columns[{index}]") for problem in _kind_change_problems(column, before.columns)
        )
