"""The pupils who have no row. They leave the school only if the admin says so."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.utils.translation import gettext as _

from identity.actions.plan import Plan
from identity.actions.records import PersonKey
from identity.actions.snapshot import PersonState, Snapshot
from identity.directory import is_built_in
from identity.models.spellings import name_key
from identity.selectors.person_values import with_number
from identity.selectors.rosters import Member, list_members, roster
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
    new = [each.after for each in plan.changes if each.after.is_pupil and not each.entry.is_member]
    # Only a namesake of someone new is looked for in the whole school.
    searched = [each.id for each in plan.classes.values()] if new else classes
    pupils = list_members(roster(plan.viewer.school_id, searched))
    unlisted = [pupil for pupil in pupils if pupil.user_id not in present]
    # A bad row may have the wrong number, so it counts by its name too.
    unsure = {name_key(each.record.name or "") for each in everyone if each.row.problems}
    entries = [
        Entry(
            with_number(pupil.name, pupil.number),
            pupil.class_name or "",
            pupil.user_id,
            pupil.user_id in ticked,
        )
        for pupil in unlisted
        if pupil.class_id in classes and name_key(pupil.name) not in unsure
    ]
    title = _("In these classes, but not in the list. They stay, unless ticked as having left the school")
    if not is_built_in():  # only the platform removes people
        title = _("In these classes, but not in the list. They stay")
        entries = [Entry(each.name, each.text) for each in entries]
    return [_namesakes(new, unlisted), Section("left", title, entries)]


def _namesakes(newcomers: Sequence[PersonState], unlisted: Sequence[Member]) -> Section:
    by_name = defaultdict(list)
    for pupil in unlisted:
        by_name[name_key(pupil.name)].append(f"{with_number(pupil.name, pupil.number)} {pupil.class_name}")
    entries = [
        Entry(with_number(new.name, new.number), _("Already there: %(names)s") % {"names": ", ".join(found)})
        for new in newcomers
        if (found := by_name[name_key(new.name)][:NAMESAKES_SHOWN])
    ]
    title = _("New, but a pupil of that name has another number. If it is one person, correct the number")
    return Section("namesakes", title, entries)
