"""A version, parsed to validate and show answers. Versions never change, so they are cached in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, Self
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from formcenter.errors import NotFound
from forms_app.fields.base import Field, Spec, with_histories
from forms_app.fields.registry import build_field
from forms_app.models import Audience, Form, FormVersion


@dataclass(frozen=True)
class Section:
    """A group, with its fields and notes built."""

    spec: Spec
    fields: tuple[Field, ...]


@dataclass(frozen=True, eq=False)
class Schema:
    version: int
    """0 for a draft."""
    name: str
    description: str
    audiences: tuple[Audience, ...]
    sections: tuple[Section, ...]

    @classmethod
    def build(cls, version: int, name: str, description: str, audience: Iterable[str], groups: Any) -> Self:
        """From checked groups whose options are inline."""
        sections = tuple(
            Section(group, tuple(build_field(spec, group.get("title", "")) for spec in group["fields"]))
            for group in groups
        )
        return cls(version, name, description, tuple(map(Audience, audience)), sections)

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        """Those that take a value, in order."""
        return MappingProxyType(
            {field.key: field for section in self.sections for field in section.fields if field.takes_value}
        )

    @cached_property
    def identifies(self) -> bool:
        """Whether any of its values can point at people or their uploads."""
        fields = self.fields.values()
        return any(each.identifies for field in fields for each in (field, *field.columns.values()))

    @cached_property
    def has_seats(self) -> bool:
        return any(field.quotas() for field in self.fields.values())

    @property
    def specs(self) -> list[Spec]:
        """The groups as the version holds them."""
        return [section.spec for section in self.sections]

    @cached_property
    def groups(self) -> list[dict[str, Any]]:
        """As they are served. Every request shares them: copy before changing."""
        return [
            {**section.spec, "fields": [field.served() for field in section.fields]}
            for section in self.sections
        ]


@dataclass(frozen=True)
class ServedSchema:
    form_uuid: UUID | None
    app_code: str
    code: str
    name: str
    description: str
    version: int
    audience: str
    audiences: Sequence[Audience]
    groups: Sequence[Spec]

    @classmethod
    def of(cls, schema: Schema, form_uuid: UUID | None, app_code: str, code: str) -> Self:
        return cls(
            form_uuid=form_uuid,
            app_code=app_code,
            code=code,
            name=schema.name,
            description=schema.description,
            version=schema.version,
            audience=next(iter(schema.audiences), ""),
            audiences=schema.audiences,
            groups=schema.groups,
        )


def schema_of(form: Form, version: int | None = None) -> Schema:
    return _schema(form.uuid, form.version if version is None else version)


def served_schema(form: Form, version: int | None = None) -> ServedSchema:
    return ServedSchema.of(schema_of(form, version), form.uuid, form.app_code, form.code)


def fields_ever(form: Form) -> Mapping[str, Field]:
    """The current version's fields, then those that only older ones had, each as it was last defined."""
    return _fields_ever(form.uuid, form.version)


def sensitive_keys(form: Form) -> frozenset[str]:
    """By each field's latest definition, so that marking one covers its old answers."""
    return frozenset(key for key, field in fields_ever(form).items() if field.sensitive)


def _versions(form_uuid: UUID) -> QuerySet[FormVersion, Any]:
    return FormVersion.objects.filter(form__uuid=form_uuid).values_list(
        "number", "name", "description", "audience", "groups"
    )


@lru_cache(maxsize=512)
def _schema(form_uuid: UUID, number: int) -> Schema:
    row = _versions(form_uuid).filter(number=number).first()
    if row is None:
        raise NotFound("version_not_found", _("The form has no version %(number)d.") % {"number": number})
    return Schema.build(*row)


@lru_cache(maxsize=256)
def _fields_ever(form_uuid: UUID, newest: int) -> Mapping[str, Field]:
    newest_first = _versions(form_uuid).filter(number__lte=newest).order_by("-number")
    return MappingProxyType(with_histories(Schema.build(*row).fields for row in newest_first))
