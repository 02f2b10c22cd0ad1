"""Dictionaries, for those who manage them, and the forms that use each."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from formcenter.errors import NotFound
from forms_app.dictionaries.items import options_for
from forms_app.dictionaries.references import dictionaries_of, dictionary_code, specs_in
from forms_app.models import Dictionary, Form
from forms_app.permissions import Ability, may, require
from forms_app.schema.versions import prefetch_schemas, schema_of
from identity.models.roles import PLATFORM
from identity.permissions import Viewer


class DictionaryNotFound(NotFound):
    def __init__(self, code: str) -> None:
        super().__init__("dictionary_not_found", _("There is no dictionary “%(code)s”.") % {"code": code})


@dataclass(frozen=True)
class Usage:
    form: Form
    field_labels: list[str]
    needs_publishing: bool
    """Its current version offers other items than the dictionary has now."""


def listed_dictionaries(viewer: Viewer) -> QuerySet[Dictionary]:
    require(viewer, Ability.MANAGE_DICTIONARIES)
    return dictionaries_of(viewer.school_id).order_by("code")


def visible_dictionary(viewer: Viewer, code: str) -> Dictionary:
    dictionary = listed_dictionaries(viewer).filter(code=code).first()
    if dictionary is None:
        raise DictionaryNotFound(code)
    return dictionary


def forms_using(dictionary: Dictionary) -> QuerySet[Form]:
    """The live forms, of any school, whose drafts mean this dictionary by its code."""
    forms = Form.objects.filter(live=True, dictionary_uses__code=dictionary.code)
    if dictionary.school_id != PLATFORM:
        return forms.filter(school_id=dictionary.school_id)
    shadows = Dictionary.objects.filter(code=dictionary.code).exclude(school_id=PLATFORM)
    return forms.exclude(school_id__in=shadows.values("school_id"))


def dictionary_usage(viewer: Viewer, code: str) -> list[Usage]:
    """From a school, its own forms and the platform's; from the platform, those of every school."""
    dictionary = visible_dictionary(viewer, code)
    forms = forms_using(dictionary).order_by("school_id", "code")
    if not (may(viewer, Ability.CROSS_SCHOOLS) and viewer.school_id == PLATFORM):
        forms = forms.filter(school_id__in={viewer.school_id, PLATFORM})
    prefetch_schemas(form for form in forms if form.version)
    return [_usage(form, dictionary) for form in forms]


def _usage(form: Form, dictionary: Dictionary) -> Usage:
    specs = {keys: spec for keys, spec in specs_in(form.groups) if dictionary_code(spec) == dictionary.code}
    behind = False
    if form.version:
        published = dict(specs_in(schema_of(form).specs))
        behind = any(
            published.get(keys, {}).get("options") != options_for(spec, dictionary.items)
            for keys, spec in specs.items()
        )
    return Usage(form, [spec["label"] for spec in specs.values()], behind)
