"""Which forms are a person's own business, among those that they may open. It gives no access."""

from answers.permissions.relations import Relations
from answers.permissions.scopes import Scope, oversees_school, staff_scope
from answers.permissions.visibility_settings import asked_roles
from forms_app.permissions import Ability, FormRights
from forms_app.schema.settings import settings_of
from forms_app.schema.versions import schema_of
from identity.models.roles import Role


def is_mine(rights: FormRights, relations: Relations) -> bool:
    """I hold a share of it, or it asks pupils of my classes and I may count them as their teacher."""
    if rights.by_share:
        return True
    if not rights.form.version or Ability.COUNT not in rights.abilities:
        return False
    pupils = staff_scope(rights, Ability.COUNT, relations).people.get(Scope.TEACHING_CLASS)
    if not pupils:
        return False
    settings = settings_of(rights.form)
    if roster := settings.roster:
        return bool(roster.classes & relations.classes_taught or roster.people.intersection(pupils))
    return Role.STUDENT in asked_roles(settings, schema_of(rights.form))


def follows(rights: FormRights, relations: Relations) -> bool:
    """Whether the console's home shows it. A platform form that leaves the school out is not its business."""
    if not (rights.spans_schools or settings_of(rights.form).asks_school(rights.viewer.school_id)):
        return False
    return oversees_school(rights.viewer) or is_mine(rights, relations)
