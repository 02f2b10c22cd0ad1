"""The pupils of the listed classes who have no row. They leave the school only if the admin says so."""

from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from identity.actions.plan import Plan
from identity.actions.records import PersonKey
from identity.actions.snapshot import Snapshot
from identity.directory import is_built_in
from identity.models.spellings import name_key
from identity.selectors.rosters import Member, list_members, roster
from imports.importers.people.preview import label
from imports.importers.people.rows import PersonRow
from imports.importers.preview import Entry, Section


def missing_pupils(
    plan: Plan, everyone: Sequence[PersonRow], snapshot: Snapshot, left: Collection[PersonKey]
) -> Section:
    """`plan` is of the good rows, and `everyone` has the bad ones too."""
    classes = {
        plan.classes[name].id
        for record, change in zip(plan.records, plan.changes, strict=True)
        if change.after.is_pupil
        for name in record.classes or ()
        if name in plan.classes
    }
    present, ticked = snapshot.user_ids(each.key for each in everyone), snapshot.user_ids(left)
    # A bad row may have the wrong number, so it counts by its name too.
    unsure = {name_key(each.record.name or "") for each in everyone if each.row.problems}
    new = {name_key(each.after.name): each.after for each in plan.changes if not each.entry.is_member}

    def text(pupil: Member) -> str:
        if namesake := new.get(name_key(pupil.name)):
            message = _("%(class)s. The list adds %(namesake)s: is that number mistyped?")
            return message % {"class": pupil.class_name, "namesake": label(namesake.name, namesake.number)}
        return pupil.class_name or ""

    entries = [
        Entry(label(pupil.name, pupil.number), text(pupil), pupil.user_id, pupil.user_id in ticked)
        for pupil in list_members(roster(plan.viewer.school_id, classes))
        if pupil.user_id not in present and name_key(pupil.name) not in unsure
    ]
    if not is_built_in():  # only the platform removes people
        title = _("In these classes, but not in the list. They stay")
        return Section("left", title, [Entry(each.name, each.text) for each in entries])
    title = _("In these classes, but not in the list. They stay, unless ticked as having left the school")
    return Section("left", title, entries)
