from django.db.models import Q

from formcenter.db.transactions import retried_on_deadlock, writing
from forms_app.models import Form


@retried_on_deadlock
def remove_from_rosters(people: frozenset[int], school_id: int | None) -> None:
    """A roster with nobody else on it keeps the ids, since an empty one would open the form to everyone."""
    there = Q() if school_id is None else Q(school_id=school_id)
    listing = Form.objects.filter(there, settings__contains='"people"').only("settings", "revision")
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
