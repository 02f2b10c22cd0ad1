"""What a list of people would change, by name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _

from identity.actions.plan import Change, Plan
from identity.actions.records import PersonKey, PersonRecord, normalize_label
from identity.actions.snapshot import PersonState, read_snapshot
from identity.models.grades import grade_in, grade_order
from identity.models.spellings import class_key, name_key
from identity.selectors.changes import change_text
from identity.selectors.person_values import LABELS, value_text, with_number
from imports.importers.people.guardians import Families
from imports.importers.people.rows import PersonRow
from imports.importers.preview import Entry, Section

RIGHTS = ("roles", "modules", "class_teacher_of", "head_of")
OF_SOMEONE_NEW = ("roles", "classes", "guardians", "school_subjects", *RIGHTS[1:])


def sections(plan: Plan, listed: Sequence[PersonRow], families: Families) -> list[Section]:
    """`listed` are the plan's rows. What happens to those who are already there comes first."""
    words = Words(plan)
    known, renamed, respelt, new, guardians = (list[Change]() for _list in range(5))
    for each, change in zip(listed, plan.changes, strict=True):
        if change.entry.is_member:
            known.append(change)
            is_same = name_key(change.after.name) == name_key(change.entry.state.name)
            (respelt if is_same else renamed).append(change)
        else:
            (guardians if each.guardian_columns else new).append(change)
    details = [*words.altered(known, "number", "email", "school_subjects"), *words.altered(respelt, "name")]
    passed_over = [
        Entry(with_number(named.name or "", named.key), _guardian_of([child.record.name or str(child.key)]))
        for child, named in families.passed_over
    ]
    return [
        Section("renamed", _("Renamed"), words.altered(renamed, "name")),
        Section("moved", _("Moved to other classes"), words.altered(known, "classes")),
        Section("rights", _("Roles, rights and posts that change"), words.altered(known, *RIGHTS)),
        Section(
            "guardians",
            _("Pupils whose guardians change"),
            [words.family(each) for each in known if each.alters("guardians")],
        ),
        Section("details", _("Other changes"), [*details, *_regraded(plan)]),
        Section("spellings", _("Classes that are spelt another way"), _spellings(plan, listed)),
        Section("newClasses", _("New classes"), list(_new_classes(plan))),
        Section("new", _("New people"), list(map(words.newcomer, new))),
        Section("newGuardians", _("New guardians"), list(map(words.guardian, guardians))),
        Section(
            "passedOver", _("Guardians not added, for lack of a name or a number of their own"), passed_over
        ),
    ]


class Words:
    """Puts a plan's changes into words."""

    def __init__(self, plan: Plan) -> None:
        before = {key for each in plan.changes for key in each.entry.state.guardians} - plan.snapshot.keys()
        entries = plan.snapshot | (read_snapshot(plan.viewer.school_id, before) if before else {})
        self._names = {key: _label(entry.state) for key, entry in entries.items()}
        self._names |= {change.key: _label(change.after) for change in plan.changes}
        self._children = defaultdict[PersonKey, list[str]](list)
        for change in plan.changes:
            for guardian in change.after.guardians:
                self._children[guardian].append(change.after.name)

    def altered(self, changes: Sequence[Change], *attributes: str) -> list[Entry]:
        return [
            self._entry(change, found)
            for change in changes
            if (found := list(filter(change.alters, attributes)))
        ]

    def family(self, change: Change) -> Entry:
        before, after = change.entry.state.guardians, change.after.guardians
        parts = [(_("Gains"), after - before), (_("Loses"), before - after), (_("Keeps"), before & after)]
        texts = (
            change_text(verb, None, value_text("guardians", keys, self._names))
            for verb, keys in parts
            if keys
        )
        return Entry(_label(change.after), "; ".join(texts))

    def newcomer(self, change: Change) -> Entry:
        return self._entry(change, filter(change.alters, OF_SOMEONE_NEW))

    def guardian(self, change: Change) -> Entry:
        return Entry(_label(change.after), _guardian_of(self._children[change.key]))

    def _entry(self, change: Change, attributes: Iterable[str]) -> Entry:
        def text(attribute: str, state: PersonState) -> str:
            return value_text(attribute, getattr(state, attribute), self._names)

        before = change.entry.state if change.entry.is_member else None
        texts = (
            change_text(LABELS[each], text(each, before) if before else None, text(each, change.after))
            for each in attributes
        )
        return Entry(_label(change.after), "; ".join(texts))


def _label(state: PersonState) -> str:
    return with_number(state.name, state.number)


def _guardian_of(children: Iterable[str]) -> str:
    return _("Guardian of %(children)s") % {"children": ", ".join(children)}


def _new_classes(plan: Plan) -> Iterator[Entry]:
    names = {name for change in plan.changes for name in change.after.classes} - plan.classes.keys()
    for name in sorted(names, key=grade_order):
        grade = plan.class_grades.get(name) or grade_in(name)
        yield Entry(name, grade and change_text(_("Grade"), None, grade))


def _regraded(plan: Plan) -> Iterator[Entry]:
    for name, grade in plan.class_grades.items():
        if name in plan.classes and (before := plan.classes[name].grade) != grade:
            yield Entry(name, change_text(_("Grade"), value_text("grade", before, {}), grade))


def _spellings(plan: Plan, listed: Sequence[PersonRow]) -> list[Entry]:
    stored = _class_names(plan.records)
    by_key = {class_key(name): name for name in stored}
    others = {normalize_label(name) for name in _class_names(each.record for each in listed)} - stored
    return [
        Entry(typed, _("Read as “%(name)s”") % {"name": by_key[class_key(typed)]})
        for typed in sorted(others, key=grade_order)
    ]


def _class_names(records: Iterable[PersonRecord]) -> set[str]:
    return {name for each in records for name in (*(each.classes or ()), *(each.class_teacher_of or ()))}
