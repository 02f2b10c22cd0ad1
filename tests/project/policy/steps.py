"""What people try with requests. As in `actions`, a call that goes through is then made on the model."""

from itertools import product

from tests.callers import ok
from tests.factories import field
from tests.project.policy import actions, model
from tests.project.policy.actions import Attempt, went_through
from tests.project.policy.model import Answer, Design, Form, Review

DECISIONS = ["approve", "return", "reject"]
TRIP_SEATS = 3
CLUBS = [{"value": "trip", "label": "远足", "quota": TRIP_SEATS}, {"value": "art", "label": "美术"}]


def some_steps(school):
    steps = []
    for _ in range(school.random.choice([0, 2, 2, 3, 3, 3])):
        kinds = ["classTeacher", "classTeacher", "gradeHead", school.some(school.staff, 0.2)]
        by = school.random.choice(kinds + ["assignee"] * 3 * bool(steps and not steps[-1][1]))
        steps.append((by, school.random.random() < 0.25))
    return steps


def as_json(steps):
    return [
        {"name": f"第{number}步", "by": {"people": [each.id for each in by]} if isinstance(by, list) else by}
        | ({"if": '{club} = "trip"'} if for_trips else {})
        for number, (by, for_trips) in enumerate(steps)
    ]


def new_form(school, steps, **settings):
    design = Design(["STUDENT", "TEACHER"], {"note": False, "secret": True, "scan": True})
    settings |= {"guardiansFill": True, "steps": steps}
    form = Form(None, design, settings, actions.some_shares(school), sensitive={"club": False})
    form.shares.pop(school.root, None)
    body = actions.as_json(design) | {"shares": actions.as_items(form.shares)}
    body["groups"][0]["fields"].append(field("club", "radio", options=CLUBS))
    form.uuid = school.callers[school.root].publish(settings=settings | {"steps": as_json(steps)}, **body)
    form.publish()
    school.forms.append(form)


def change_steps(school):
    designs = [(form, form.settings | {"steps": some_steps(school)}) for form in school.forms]
    choices = [
        (person, *each) for person, each in product(school.people, designs) if each[0].settings != each[1]
    ]
    allowed, (person, form, settings) = school.pick(
        choices, model.may_change_settings, lambda person, form, _: model.may_design(person, form), 0.4
    )
    reply = actions.save(school, person, form, settings=settings | {"steps": as_json(settings["steps"])})
    attempt = Attempt(person, allowed, reply, (repr(form), settings))
    if went_through(reply):
        form.settings = settings
    return attempt


# What a change does to a request


def holds_a_seat(answer):
    return answer.values["club"] == "trip" and not answer.deleted and answer.status != "rejected"


def finds_a_seat(answer, club):
    others = sum(holds_a_seat(each) for each in answer.form.answers if each is not answer)
    return club != "trip" or others < TRIP_SEATS


def go_to(answer, step, status, named=None):
    answer.review.step, answer.review.named = step, named
    answer.review.state, answer.status = ("approved", "done") if step is None else ("waiting", status)


def start(answer):
    """One that still waits at its first step stays with whoever it was reassigned to."""
    if review := answer.review:
        first = model.step_after(answer, -1)
        go_to(
            answer,
            first,
            "pending",
            review.named if (review.state, review.step) == ("waiting", first) else None,
        )


def record(answer, person, decision, named=None):
    review = answer.review
    answer.status_set_by.append(person)
    review.decisions.append((person, decision, review.step))
    if decision == "approve":
        go_to(answer, model.step_after(answer, review.step), "processing", named)
    elif decision == "reassign":
        review.named = named
    elif decision == "return":
        review.state, answer.status = "returned", "pending"
    else:
        review.state, review.step, review.named, answer.status = "rejected", None, None, "rejected"


# The calls


def submit(school):
    form, subjects = (
        school.random.choice(school.forms),
        [each for each in school.people if each.in_class or model.TEACHER in each.roles],
    )
    choices = [each for each in product(school.people, [form], subjects) if model.may_submit(*each)]
    person, _, subject = school.rarest(
        choices,
        lambda person, _, subject: (
            "asks",
            bool(subject.in_class) and (subject is person, subject in person.children, bool(person.teaches)),
        ),
    )
    return ask(school, person, form, subject)


def ask(school, person, form, subject):
    caller, number = school.callers[person], next(actions.numbers)
    values = actions.some_values(caller, form, number) | {"club": school.random.choice(CLUBS)["value"]}
    review = Review(school, form.settings["steps"]) if form.settings["steps"] else None
    answer = Answer(form, number, values, person, subject, subject.in_class, None, review=review)
    reply = caller.submit(form.uuid, values, subjectId=subject.id)
    if went_through(reply):
        answer.uuid = ok(reply)["answerId"]
        form.answers.append(answer)
        start(answer)
    return Attempt(person, finds_a_seat(answer, values["club"]), reply, answer)


def situation(person, answer, *more):
    review, is_waiting = answer.review, model.state_of(answer) == "waiting"
    relations = {
        "family": model.is_family(person, answer),
        "handler": model.reaches(person, "handle", answer),
        "earlier": review and any(who is person for who, *_ in review.decisions),
        "passed over": is_waiting
        and any(person in group for _, group in model.candidates(answer, review.step)),
        "binned": answer.deleted,
    }
    held_by = person in model.waits_for(answer) and model.deciders(answer, review.step, review.named)[0]
    return model.state_of(answer), held_by or frozenset(name for name in relations if relations[name]), *more


def _call(school, person, path, answer, allowed, change, **body):
    """One call in ten is made from a page that is out of date."""
    has_revision = path != "answer/withdraw"
    is_stale = has_revision and answer.revision > 1 and school.random.random() < 0.1
    body |= {"revision": answer.revision - is_stale} if has_revision else {}
    reply = school.callers[person].post(path, answerId=answer.uuid, **body)
    attempt = Attempt(person, allowed and not is_stale, reply, (repr(answer), answer.form, body))
    if went_through(reply):
        change()
        answer.revision += 1
    return attempt


def decide(school):
    decision = school.random.choices(DECISIONS, [6, 2, 1.5])[0]
    choices = product(school.people, school.answers, [decision])
    allowed, (person, answer, _) = school.pick(choices, model.may_decide, situation, 0.65)
    named, body = None, {"decision": decision, "comment": "意见"}
    approves = decision == "approve" and model.state_of(answer) == "waiting"
    if approves and model.is_assignees_step(answer, model.step_after(answer, answer.review.step)):
        family = [each for each in school.staff if model.is_family(each, answer)]
        named = school.random.choice(school.staff + family * 2)
        body["assigneeId"] = named.id
    return _call(
        school,
        person,
        "answer/decide",
        answer,
        allowed,
        lambda: record(answer, person, decision, named),
        **body,
    )


def reassign(school):
    allowed, (person, answer) = school.pick(
        product(school.people, school.answers), model.may_reassign, situation
    )
    step = answer.review and answer.review.step
    fitting = [each for each in school.staff if model.may_be_named(each, answer, step)]
    named = school.random.choice([each for each in fitting if each not in model.waits_for(answer)])
    return _call(
        school,
        person,
        "answer/reassign",
        answer,
        allowed,
        lambda: record(answer, person, "reassign", named),
        userId=named.id,
    )


def _rewrite(school, path, may):
    allowed, (person, answer) = school.pick(product(school.people, school.answers), may, situation, 0.75)
    club = school.random.choice(CLUBS)["value"]
    values = answer.values | {"note": f"{answer.values['note']}.", "club": club}

    def change():
        answer.values, status = values, answer.status
        start(answer)
        answer.status_set_by += [person] * (answer.status != status)

    return _call(school, person, path, answer, allowed and finds_a_seat(answer, club), change, values=values)


def correct(school):
    return _rewrite(school, "answer/edit", model.may_correct)


def edit(school):
    return _rewrite(school, "admin/data/edit", model.may_edit)


def _set(school, path, may, **after):
    allowed, (person, answer) = school.pick(product(school.people, school.answers), may, situation, 0.75)
    has_room = after["deleted"] or answer.status == "rejected" or finds_a_seat(answer, answer.values["club"])
    is_a_change = answer.deleted != after["deleted"]
    return _call(
        school, person, path, answer, allowed and has_room and is_a_change, lambda: vars(answer).update(after)
    )


def withdraw(school):
    return _set(school, "answer/withdraw", model.may_correct, deleted=True, withdrawn=True)


def delete(school):
    return _set(school, "admin/data/delete", model.may_handle, deleted=True)


def restore(school):
    return _set(school, "admin/data/restore", model.may_restore, deleted=False)


def set_status(school):
    choices = [(person, answer) for person, answer in product(school.people, school.answers) if answer.review]
    _, (person, answer) = school.pick(choices, model.may_handle, situation, 1)
    return _call(school, person, "admin/data/status", answer, False, lambda: None, status="done")


def change_staff(school):
    teachers = [each for each in school.staff if model.TEACHER in each.roles]
    staying = {school.root, *(answer.subject for answer in school.answers)}
    approvers = set().union(*map(model.waits_for, school.answers)) - staying
    chance = school.random.random()
    if chance < 0.4:
        school.appoint_teachers(school.random.choice(school.pupils).in_class)
    elif chance < 0.6:
        school.appoint_head(school.random.choice(teachers))
    elif chance < 0.8 or len(teachers) < 3 or not approvers:
        school.move(school.random.choice(school.pupils))
    else:
        school.dismiss(school.random.choice([each for each in school.staff if each in approvers]))


DECK = {
    decide: 30,
    submit: 10,
    correct: 5,
    reassign: 5,
    change_steps: 5,
    edit: 3,
    actions.share: 3,
    restore: 4,
    delete: 3,
    withdraw: 2,
    set_status: 2,
}
"""How often each is tried in a school."""
