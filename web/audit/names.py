"""The names behind the ids in audit entries, as they are now."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from django.utils.translation import gettext as _

from answers.selectors.headings import MetaColumn
from formcenter.db.chunks import chunks
from forms_app.fields.base import Field
from forms_app.models import Form
from forms_app.schema.versions import fields_ever, prefetch_schemas, schema_of
from identity.models import AuditEntry, Membership, RegisteredApp, SchoolClass
from identity.selectors.names import names_of

Result = TypeVar("Result")

IDS_IN_A_QUERY = 20_000


class Names:
    """Notes what it is asked for, and gives a stand-in for what it does not know."""

    def __init__(self, school_id: int) -> None:
        self.school_id = school_id
        self._asked = defaultdict[str, set](set)
        self._people: dict[int | None, str] = {}
        self._forms: dict[str, Form] = {}
        self._apps: dict[str, str] = {}
        self._classes: dict[str, str] = {}

    def resolve(self, write: Callable[[], Result]) -> Result:
        """Runs `write` twice: to learn what it needs, and again once that is loaded, in a few queries."""
        write()
        self._load()
        return write()

    def person(self, user_id: int | str) -> str:
        self._asked["people"].add(int(user_id))
        return self._people.get(int(user_id)) or _("user #%(id)s") % {"id": user_id}

    def form(self, key: str) -> str:
        self._asked["forms"].add(key)
        return self._forms[key].name if key in self._forms else key

    def question(self, form_key: str, key: str) -> str:
        if key in list(MetaColumn):
            return MetaColumn(key).heading
        field = self.field(form_key, key)
        return field.label if field else key

    def field(self, form_key: str, key: str) -> Field | None:
        """As it was last published."""
        self._asked["questions of"].add(form_key)
        form = self._forms.get(form_key)
        if not (form and form.version):
            return None
        return schema_of(form).fields.get(key) or fields_ever(form).get(key)

    def app(self, key: str) -> str:
        self._asked["apps"].add(key)
        return f"{self._apps[key]} ({key})" if key in self._apps else key

    def school_class(self, key: str) -> str:
        self._asked["classes"].add(key)
        return self._classes.get(key) or _("A class that no longer exists")

    def _load(self) -> None:
        asked = self._asked
        for batch in chunks(list(asked["people"] - erased_from(self.school_id)), IDS_IN_A_QUERY):
            self._people |= names_of(batch)
        forms = Form.objects.filter(uuid__in=map(UUID, asked["forms"])).only("uuid", "name", "version")
        self._forms = {form.uuid.hex: form for form in forms}
        prefetch_schemas(form for key, form in self._forms.items() if key in asked["questions of"])
        self._apps = dict(RegisteredApp.objects.filter(key__in=asked["apps"]).values_list("key", "name"))
        classes = SchoolClass.objects.filter(school=self.school_id, id__in=asked["classes"])
        self._classes = {row.id.hex: row.name for row in classes}


def erased_from(school_id: int) -> set[int]:
    """Another school may still have them, and so their name. Those who have come back are left out."""
    erasures = AuditEntry.objects.filter(school_id=school_id, action="people.erased")
    erased = {user_id for detail in erasures.values_list("detail", flat=True) for user_id in detail["people"]}
    members = Membership.objects.filter(school=school_id).values_list("person", flat=True)
    return erased and erased - set(members)
