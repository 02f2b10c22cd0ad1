"""Removing erased people from forms' rosters and steps."""

from typing import Any

from django.db.models import Q

from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.models import Form


@retried_on_deadlock
def remove_from_settings(people: frozenset[int], school_id: int | None) -> None:
    in_school = Q() if school_id is None else Q(school_id=school_id)
    listing = Form.objects.filter(in_school, settings__contains='"people"').only("settings", "revision")
    for seen in listing:
        if _without(people, seen.settings) == seen.settings:
            continue
        with writing():
            for form in listing.filter(id=seen.id).select_for_update():
                form.settings, form.revision = _without(people, form.settings), form.revision + 1
                form.save(update_fields=["settings", "revision"])


def _without(people: frozenset[int], settings: dict[str, Any]) -> dict[str, Any]:
    """A roster that would become empty stays as it is: an empty one would open the form to everyone."""

    def others(listing: Any) -> Any:
        if not (isinstance(listing, dict) and "people" in listing):
            return listing
        return listing | {"people": [each for each in listing["people"] if each not in people]}

    changed: dict[str, Any] = {}
    if any((roster := others(settings.get("roster", {}))).values()):
        changed["roster"] = roster
    if "steps" in settings:
        changed["steps"] = [step | {"by": others(step["by"])} for step in settings["steps"]]
    return settings | changed
