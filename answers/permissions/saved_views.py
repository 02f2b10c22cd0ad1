"""Who sees and changes a saved view.

- Its owner does, for as long as they may open its page.
- A shared one is listed for colleagues who may open that page as staff, and search by all that it uses.
  If a filter's value may name a person, they must also read the whole school's answers.
- Whoever may share the form can delete a shared view that is listed for them.
"""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from answers.models.answers import TARGET, WAITING_FOR
from answers.models.saved_views import SavedView, ViewKind, has_value
from answers.permissions.scopes import ability_to_search, staff_scope
from formcenter.errors import Forbidden
from forms_app.models import Form
from forms_app.permissions import Ability, FormRights
from forms_app.schema.versions import fields_ever

TO_OPEN: Mapping[str, Ability] = {ViewKind.TABLE: Ability.READ, ViewKind.PIVOT: Ability.COUNT}
PEOPLE_COLUMNS = frozenset({"$submitterId", "$subjectId", WAITING_FOR, TARGET})


def personal_keys(form: Form) -> frozenset[str]:
    """A filter's value on one of these may name a person."""
    fields = fields_ever(form).items()
    return PEOPLE_COLUMNS.union(key for key, field in fields if field.singles_out or field.sensitive)


def may_name_someone(view: SavedView, form: Form) -> bool:
    keys = personal_keys(form)
    return any(each["field"] in keys and has_value(each) for each in view.filters)


class ViewRights:
    """One person's, on the views of one kind on one form."""

    def __init__(self, rights: FormRights, kind: str) -> None:
        rights.require(TO_OPEN[kind])
        self.rights, self.kind = rights, kind
        self._scopes = {
            ability: staff_scope(rights, ability)
            for ability in rights.abilities & {Ability.COUNT, Ability.READ, Ability.REVEAL}
        }

    @property
    def shares(self) -> bool:
        """Whether they share views and get those of others. Someone who reads only their own does not.

        Nor does a bureau leader in a school, whose staff are not their colleagues.
        """
        return self._scopes[TO_OPEN[self.kind]].is_staffs and not self.rights.viewer.is_guest

    def owns(self, view: SavedView) -> bool:
        return view.owner_id == self.rights.viewer.user_id

    def sees(self, view: SavedView) -> bool:
        if self.owns(view):
            return True
        form = self.rights.form
        searching = self._scopes.get(ability_to_search(form, view.searched_keys))
        if not (view.shared and self.shares and searching and searching.is_staffs):
            return False
        if not may_name_someone(view, form):
            return True
        # If either works across schools, the two need not read the same ones.
        if view.across_schools or self.rights.spans_schools:
            return False
        reading = self._scopes.get(Ability.READ)
        return bool(reading and reading.is_whole and searching.is_whole)

    def may_delete(self, view: SavedView) -> bool:
        return self.owns(view) or (self.sees(view) and Ability.SHARE in self.rights.abilities)

    def require_to_save(self, view: SavedView) -> None:
        if not self.owns(view):
            raise NotYourView
        if view.shared and not self.shares:
            raise Forbidden(
                "own_answers_only", _("You see only your own answers, so you cannot share a view.")
            )


class NotYourView(Forbidden):
    def __init__(self) -> None:
        super().__init__(
            "not_your_view", _("This view is a colleague's. Save a copy under a name of your own.")
        )
