"""Who may do what with a form, in plain Python. It imports nothing of the product, so as to judge it."""

from dataclasses import dataclass, field

TEACHER, LEADER, STUDENT, PARENT, BUREAU, WORK_ACCOUNT, ADMIN = ROLES = range(1, 8)
STAFF = {TEACHER, LEADER, WORK_ACCOUNT, ADMIN}
AUDIENCES = {"TEACHER": {TEACHER, LEADER, ADMIN}, "STUDENT": {STUDENT}, "PARENT": {PARENT}}
FORMS, CLASS_FORMS, DATA, STATS = "/admin/forms", "/admin/class-forms", "/admin/data", "/admin/stats"
MAKING = {FORMS, CLASS_FORMS}
LEVELS = ["count", "read", "handle", "manage"]
LEVEL_FOR = {"count": "count", "read": "read", "reveal": "handle", "handle": "handle", "manage": "manage"}


@dataclass(eq=False)
class Person:
    id: int
    roles: set
    modules: set
    sees_all: bool = False
    super_admin: bool = False
    in_class: str | None = None
    teaches: list = field(default_factory=list)
    children: list = field(default_factory=list)
    class_teacher_of: list = field(default_factory=list)
    head_of: list = field(default_factory=list)
    """The classes of the grades that they head."""
    has_left: bool = False

    def __repr__(self):
        return f"#{self.id}"

    @property
    def is_admin(self):
        return self.super_admin or ADMIN in self.roles


@dataclass(frozen=True)
class Design:
    audience: list
    fields: dict
    """Whether each field is sensitive, by its key."""


@dataclass(eq=False)
class Form:
    uuid: str | None
    draft: Design
    settings: dict
    shares: dict
    is_class_form: bool = False
    published: Design | None = None
    sensitive: dict = field(default_factory=dict)
    """By each field's newest published definition."""
    default_subject_roles: set = field(default_factory=set)
    default_staff_fill: bool = True
    is_open: bool = True
    answers: list = field(default_factory=list, repr=False)

    def publish(self):
        if not self.published:
            for_guardians = self.draft.audience == ["PARENT"] and self.settings.get("guardiansFill")
            self.default_staff_fill = not ("signature" in self.draft.fields or for_guardians)
            self.default_subject_roles = roles_in(self.draft.audience)
        self.published = self.draft
        self.sensitive |= self.draft.fields


@dataclass(eq=False)
class Review:
    school: object = field(repr=False)
    """Its `people` are those of today."""
    steps: list
    """Each is a `by`, with people as a list, and whether the step is for trips alone."""
    state: str = "waiting"
    step: int | None = None
    named: Person | None = None
    """The step's assignee, or whoever it was reassigned to."""
    decisions: list = field(default_factory=list)
    """Each is a person, their decision and its step."""


@dataclass(eq=False)
class Answer:
    form: Form = field(repr=False)
    number: int
    values: dict
    submitter: Person | None
    subject: Person | None
    subject_class: str | None
    uuid: str | None
    """None while an anonymous form holds it back."""
    status: str = "pending"
    status_set_by: list = field(default_factory=list, repr=False)
    deleted: bool = False
    withdrawn: bool = False
    review: Review | None = None
    revision: int = 1
    target: Person | None = None


@dataclass(frozen=True)
class BureauShare:
    access: str
    schools: list


def roles_in(audience):
    return {role for name in audience for role in AUDIENCES[name]}


# Reading


def is_shared(person, ability, form):
    return form.shares.get(person) in LEVELS[LEVELS.index(LEVEL_FOR[ability]) :]


def has_module(person, ability):
    return DATA in person.modules or (ability == "count" and STATS in person.modules)


def has(person, ability, form):
    return is_shared(person, ability, form) or has_module(person, ability)


def sees_the_school(person):
    return person.is_admin or LEADER in person.roles or person.sees_all


def scopes_holding(person, answer):
    """The scopes that go with a module right, and take in this answer."""
    is_lookup = answer.form.settings.get("lookup")
    if is_lookup and person.roles <= {STUDENT, PARENT} and not sees_the_school(person):
        return set()
    for_pupils = "STUDENT" in answer.form.published.audience and not is_lookup
    their_pupil = answer.subject and answer.subject.in_class in person.teaches
    scopes = {
        "ALL": sees_the_school(person),
        "TEACHING_CLASS": their_pupil and answer.form.settings.get("teachersSeeClass"),
        "ABOUT_ME": answer.subject is person and for_pupils and STUDENT in person.roles,
        "SELF_SUBMITTED": answer.submitter is person and not (for_pupils and person.roles == {STUDENT}),
    }
    return {scope for scope, holds in scopes.items() if holds}


def reaches(person, ability, answer):
    """By the admin calls."""
    if answer.target is person and answer.form.settings.get("anonymous"):
        return False
    in_scope = has_module(person, ability) and scopes_holding(person, answer)
    return bool(in_scope or is_shared(person, ability, answer.form))


def reaches_across(share, ability, school):
    """A bureau leader, whatever their rights in the bureau."""
    return school in share.schools and share.access in LEVELS[LEVELS.index(LEVEL_FOR[ability]) :]


def subject_roles_that_see(form, settings):
    return {None: form.default_subject_roles, True: set(ROLES), False: set()}[settings.get("subjectSees")]


def is_own(person, answer):
    """By the calls that need no right."""
    form = answer.form
    if form.settings.get("lookup"):
        readers = {"subjectSees": answer.subject is person, "guardiansSee": answer.subject in person.children}
        return form.is_open and any(
            holds and form.settings.get(name, True) for name, holds in readers.items()
        )
    as_subject = answer.subject is person and person.roles & subject_roles_that_see(form, form.settings)
    as_guardian = answer.subject in person.children and form.settings.get("guardiansSee")
    return bool(answer.submitter is person or as_subject or as_guardian)


def readable(person, answer):
    """The keys whose values this person can get by any call, now or once it is restored or let out."""
    by_step = sight_by_step(person, answer)
    if is_own(person, answer) or reaches(person, "reveal", answer) or by_step == "unmasked":
        return set(answer.values)
    plain = {key for key in answer.values if not answer.form.sensitive[key]}
    return plain if by_step or reaches(person, "read", answer) else set()


# Changing a form


def may_design(person, form):
    is_open = person.is_admin or "manage" not in form.shares.values()
    return is_shared(person, "manage", form) or (FORMS in person.modules and is_open)


def may_share(person, form):
    return is_shared(person, "manage", form) or (person.is_admin and DATA in person.modules)


def may_set_roster(person, classes):
    return FORMS in person.modules or bool(classes and set(classes) <= set(person.teaches))


def may_create(person, classes):
    return bool(person.modules & MAKING) and may_set_roster(person, classes)


def may_copy(person, form, classes):
    return (FORMS in person.modules or is_shared(person, "manage", form)) and may_create(person, classes)


def reveals_all(person, form):
    return is_shared(person, "reveal", form) or (DATA in person.modules and sees_the_school(person))


def may_widen(person, form):
    return reveals_all(person, form) or not form.answers


def guardians_answer(design, settings):
    """They then learn who answered about their child, and when."""
    return bool(design and design.audience != ["TEACHER"] and settings.get("guardiansFill"))


def may_change_settings(person, form, settings):
    turned_on = {name for name in settings if settings[name] and not form.settings.get(name)}
    more_subjects = subject_roles_that_see(form, settings) - subject_roles_that_see(form, form.settings)
    if form.answers and (more_subjects or "guardiansSee" in turned_on):
        return False
    more_guardians = "guardiansFill" in turned_on and guardians_answer(form.published, settings)
    if (more_guardians or "teachersSeeClass" in turned_on) and not may_widen(person, form):
        return False
    new_steps = form.published and settings.get("steps", []) != form.settings.get("steps", [])
    if new_steps and not reveals_all(person, form):
        return False
    same_roster = roster_in(settings) == roster_in(form.settings)
    return may_design(person, form) and (same_roster or may_set_roster(person, roster_in(settings)))


def unmasks(form, design):
    return any(form.sensitive.get(key) and not sensitive for key, sensitive in design.fields.items())


def adds_families(form, design):
    before = form.published or design
    more_guardians = guardians_answer(design, form.settings) > guardians_answer(before, form.settings)
    return more_guardians or "STUDENT" in set(design.audience) - set(before.audience)


def may_publish(person, form, design):
    widens = unmasks(form, design) or adds_families(form, design)
    if form.is_class_form and not may_set_roster(person, roster_in(form.settings)):
        return False
    return may_design(person, form) and (may_widen(person, form) or not widens)


def roster_in(settings):
    return sorted(settings.get("roster", {}).get("classes", []))


# Filling, and changing an answer


def may_speak_for(person, form, subject):
    audience, can_manage = form.published.audience, bool(person.modules & {FORMS, DATA})
    if subject is person:
        return can_manage or bool(person.roles & roles_in(audience))
    if subject in person.children and guardians_answer(form.published, form.settings):
        return True
    staff_fill = form.settings.get("staffFill", form.default_staff_fill)
    is_staff = can_manage or is_shared(person, "handle", form)
    return is_staff and staff_fill and not form.settings.get("anonymous")


def may_submit(person, form, subject):
    roster = roster_in(form.settings)
    return may_speak_for(person, form, subject) and (not roster or subject.in_class in roster)


def may_rate(pupil, teacher):
    return pupil.in_class in teacher.teaches


def may_correct(person, answer):
    """Or withdraw."""
    is_open = state_of(answer) == "returned" or (
        answer.form.settings.get("allowEdit") and answer.status == "pending"
    )
    is_theirs = answer.submitter is person and may_speak_for(person, answer.form, answer.subject)
    return bool(is_open and is_theirs and not answer.deleted)


def may_handle(person, answer):
    by_office = DATA in person.modules and scopes_holding(person, answer) & {"ALL", "TEACHING_CLASS"}
    by_share = is_shared(person, "handle", answer.form) and answer.subject not in [person, *person.children]
    decided = any(other is not person for other in answer.status_set_by)
    return reaches(person, "handle", answer) and bool(by_office or by_share or not decided)


def may_edit(person, answer):
    is_signed_by_another = "signature" in answer.values and answer.submitter is not person
    return may_handle(person, answer) and not answer.deleted and not is_signed_by_another


def may_restore(person, answer):
    return may_handle(person, answer) and answer.deleted and not answer.withdrawn


# Steps


def state_of(answer):
    return answer.review and answer.review.state


def is_family(person, answer):
    return answer.subject in [person, *person.children]


def is_assignees_step(answer, step):
    return step is not None and answer.review.steps[step][0] == "assignee"


def step_after(answer, step):
    """The next one that is not skipped. -1 gives the first."""
    later = list(enumerate(answer.review.steps))[step + 1 :]
    return next((n for n, (_, for_trips) in later if not for_trips or answer.values["club"] == "trip"), None)


def candidates(answer, step, named=None):
    """Yields the groups that a step goes to in turn, until one has somebody. Each comes with its name."""
    by, people, in_class = answer.review.steps[step][0], answer.review.school.people, answer.subject.in_class
    yield "named", [named] if named else []
    if by == "classTeacher":
        marked = [each for each in people if in_class in each.class_teacher_of]
        yield by, marked or [each for each in people if in_class in each.teaches]
    if by in ("classTeacher", "gradeHead"):
        yield "gradeHead", [each for each in people if in_class in each.head_of]
    if isinstance(by, list):
        yield "people", by
    yield "managers", [each for each in people if is_shared(each, "manage", answer.form)]
    yield "admins", [each for each in people if ADMIN in each.roles]
    yield "platform", [each for each in people if each.super_admin]


def deciders(answer, step, named=None):
    """The name of the group that has a step, and its people."""
    for name, group in candidates(answer, step, named):
        as_assignee = name == "named" and is_assignees_step(answer, step)
        if left := {
            each for each in group if not each.has_left and (as_assignee or not is_family(each, answer))
        }:
            return name, left
    raise AssertionError(f"{answer} waits for nobody")


def waits_for(answer):
    review = answer.review
    return deciders(answer, review.step, review.named)[1] if state_of(answer) == "waiting" else set()


def sight_by_step(person, answer):
    """Gives "unmasked", "masked" or None."""
    if not answer.review:
        return None
    steps = [
        step for who, decision, step in answer.review.decisions if who is person and decision != "reassign"
    ]
    steps += [answer.review.step] * (person in waits_for(answer))
    as_assignee = [is_assignees_step(answer, step) for step in steps if step is not None]
    return None if not as_assignee else "masked" if all(as_assignee) else "unmasked"


def last_decider(answer):
    """Of an approved request. One whose steps were all skipped has none."""
    return None if step_after(answer, -1) is None else answer.review.decisions[-1][0]


def handles_as_staff(person, answer):
    by_office = DATA in person.modules and scopes_holding(person, answer) & {"ALL", "TEACHING_CLASS"}
    return bool(by_office or is_shared(person, "handle", answer.form)) and not is_family(person, answer)


def may_decide(person, answer, decision):
    if answer.deleted:
        return False
    if (state_of(answer), decision) == ("approved", "reject"):
        return handles_as_staff(person, answer) or person is last_decider(answer)
    return person in waits_for(answer)


def may_reassign(person, answer):
    is_waiting = state_of(answer) == "waiting" and not answer.deleted
    return is_waiting and handles_as_staff(person, answer)


def may_be_named(person, answer, step):
    return bool(person.roles & STAFF) and (is_assignees_step(answer, step) or not is_family(person, answer))
