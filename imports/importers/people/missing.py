"""The pupils who have no row. They leave the school only if the admin says so."""

from collections import defaultdict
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

NAMESAKES_SHOWN = 3


def missing_pupils(
    plan: Plan, everyone: Sequence[PersonRow], snapshot: Snapshot, left: Collection[PersonKey]
) -> list[Section]:
    """`plan` is of the good rows, and `everyone` has the bad and the hidden ones too."""
    classes = {
        plan.classes[name].id
        for record, change in zip(plan.records, plan.changes, strict=True)
        if change.after.is_pupil
        for name in record.classes or ()
        if name in plan.classes
    }
    present, ticked = snapshot.user_ids(each.key for each in everyone), snapshot.user_ids(left)
    pupils = list_members(roster(plan.viewer.school_id, [each.id for each in plan.classes.values()]))
    unlisted = [pupil for pupil in pupils if pupil.user_id not in present]
    # A bad row may have the wrong number, so it counts by its name too.
    unsure = {name_key(each.record.name or "") for each in everyone if each.row.problems}
    entries = [
        Entry(label(pupil.name, pupil.number), pupil.class_name or "", pupil.user_id, pupil.user_id in ticked)
        for pupil in unlisted
        if pupil.class_id in classes and name_key(pupil.name) not in unsure
    ]
    title = _("In these classes, but not in the list. They stay, unless ticked as having left the school")
    if not is_built_in():  # only the platform removes people
        title = _("In these classes, but not in the list. They stay")
        entries = [Entry(each.name, each.text) for each in entries]
    return [_namesakes(plan, unlisted), Section("left", title, entries)]


def _namesakes(plan: Plan, unlisted: Sequence[Member]) -> Section:
    by_name = defaultdict(list)
    for pupil in unlisted:
        by_name[name_key(pupil.name)].append(f"{label(pupil.name, pupil.number)} {pupil.class_name}")
    entries = [
        Entry(label(new.name, new.number), _("Already there: %(names)s") % {"names": ", ".join(found)})
        for new in (each.after for each in plan.changes if each.after.is_pupil and not each.entry.is_member)
        if (found := by_name[name_key(new.name)][:NAMESAKES_SHOWN])
    ]
    title = _("New, but a pupil of that name has another number. If it is one person, correct the number")
    return Section("namesakes", title, entries)
