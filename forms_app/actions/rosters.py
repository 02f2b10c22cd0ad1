"""Removing erased people from forms' rosters."""

from django.db.models import Q

from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.models import Form


@retried_on_deadlock
def remove_from_rosters(people: frozenset[int], school_id: int | None) -> None:
    """A roster that would become empty stays as it is: an empty one would open the form to everyone."""
    in_school = Q() if school_id is None else Q(school_id=school_id)
    listing = Form.objects.filter(in_school, settings__contains='"people"').only("settings", "revision")
    for seen in listing:
        if people.isdisjoint(seen.settings["roster"]["people"]):
            continue
        with writing():
            for form in listing.filter(id=seen.id).select_for_update():
                roster = form.settings["roster"]
                roster["people"] = [each for each in roster["people"] if each not in people]
                if roster["people"] or roster.get("classes"):
                    form.revision += 1
                    form.save(update_fields=["settings", "revision"])
