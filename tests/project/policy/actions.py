"""What people try. Each action calls the API and, if that lets it through, does the same to the model."""

from dataclasses import dataclass
from itertools import count, product
from typing import Any

from tests.answers.wire import picture
from tests.callers import ok
from tests.factories import field, groups
from tests.project.policy import model, situations
from tests.project.policy.model import Answer, Design, Form, Person

SWITCHES = ["allowEdit", "guardiansFill", "teachersSeeClass", "guardiansSee", "subjectSees", "staffFill"]
TYPES = {"note": "text", "secret": "text", "scan": "upload", "signature": "signature"}
RELEASED_TOGETHER = 5
numbers = count()


@dataclass
class Attempt:
    person: Person
    allowed: bool
    """By the model, before the call."""
    reply: Any
    about: Any


def went_through(reply):
    return reply.status_code == 200


# Forms


def some_design(school, settings):
    audience = school.some(model.AUDIENCES, 0.5) or ["PARENT"]
    if settings.get("anonymous") or (audience == ["PARENT"] and "roster" in settings):
        audience = ["STUDENT", "PARENT"]
    keys = school.some(["secret"] if settings.get("anonymous") else ["secret", "scan"], 0.8)
    fields = {"note": False} | {key: school.random.random() < 0.7 for key in keys}
    if not settings.get("anonymous") and school.random.random() < 0.4:
        fields["signature"] = False
    return Design(audience, fields)


def some_shares(school):
    return {person: school.random.choice(model.LEVELS) for person in school.some(school.staff, 0.35)}


def rosters_for(school, person):
    return [[], person.teaches, school.random.sample(list(school.classes), 2)]


def with_roster(settings, classes):
    others = {name: value for name, value in settings.items() if name != "roster"}
    return others | {"roster": {"classes": classes}} if classes else others


def is_valid(design, settings):
    """A class lists its pupils, so parents are on a roster only through a child."""
    return (
        not design
        or design.audience != ["PARENT"]
        or "roster" not in settings
        or settings.get("guardiansFill")
    )


def as_json(design):
    fields = (
        field(key, TYPES[key], sensitive=sensitive, searchable=TYPES[key] == "text")
        for key, sensitive in design.fields.items()
    )
    return {"audience": design.audience, "groups": groups(*fields)}


def as_items(shares):
    return [{"userId": person.id, "access": access} for person, access in shares.items()]


def _make(school, person, path, form, **body):
    manage = school.random.random() < 0.3
    reply = school.callers[person].post(
        path, code=f"f{next(numbers)}", name="示例表单", manage=manage, **body
    )
    if went_through(reply):
        form.uuid, form.is_class_form = ok(reply)["formUuid"], model.FORMS not in person.modules
        if person in school.staff and (manage or form.is_class_form):
            form.shares[person] = "manage"
        school.forms.append(form)
    return reply


def create(school):
    choices = [(person, classes) for person in school.people for classes in rosters_for(school, person)]
    allowed, (person, classes) = school.pick(choices, model.may_create, situations.creating)
    switches = {name: school.random.random() < 0.7 for name in school.some(SWITCHES, 0.55)}
    settings = with_roster({"anonymous": True} if school.random.random() < 0.15 else switches, classes)
    form = Form(None, some_design(school, settings), settings, some_shares(school))
    form.shares.pop(person, None)
    body = as_json(form.draft) | {"settings": settings, "shares": as_items(form.shares)}
    return Attempt(person, allowed, _make(school, person, "admin/forms", form, **body), form)


def copy(school):
    choices = [
        (person, form, classes)
        for person, form in product(school.people, school.forms)
        for classes in rosters_for(school, person)
        if classes and is_valid(form.draft, with_roster(form.settings, classes))
    ]
    allowed, (person, source, classes) = school.pick(
        choices, model.may_copy, lambda person, form, _: situations.designing(person, form)
    )
    form = Form(None, source.draft, with_roster(source.settings, classes), {})
    reply = _make(school, person, f"admin/forms/{source.uuid}/copy", form, classes=classes)
    return Attempt(person, allowed, reply, (source, classes))


def share(school):
    allowed, (person, form) = school.pick(
        product(school.people, school.forms), model.may_share, situations.designing
    )
    subjects = {answer.subject for answer in form.answers}
    concerned = [each for each in school.staff if subjects & {each, *each.children}]
    shares = some_shares(school) | dict.fromkeys(school.some(concerned, 0.6), "handle")
    reply = school.callers[person].call("PUT", f"admin/forms/{form.uuid}/shares", {"items": as_items(shares)})
    attempt = Attempt(person, allowed, reply, (repr(form), shares))
    if went_through(reply):
        form.shares = shares
    return attempt


def save(school, person, form, **changes):
    path = f"admin/forms/{form.uuid}"
    revision = ok(school.callers[school.root].get(path))["revision"]
    return school.callers[person].call("PATCH", path, changes | {"revision": revision})


def _one_setting_changed(school, person, form):
    if form.settings.get("anonymous"):
        return
    for name in SWITCHES:
        yield {key: value for key, value in form.settings.items() if key != name}
        yield from (form.settings | {name: value} for value in (True, False))
    yield from (with_roster(form.settings, classes) for classes in rosters_for(school, person))


def change_settings(school):
    choices = [
        (person, form, settings)
        for person, form in product(school.people, [form for form in school.forms if form.answers])
        for settings in _one_setting_changed(school, person, form)
        if settings != form.settings and is_valid(form.draft, settings) and is_valid(form.published, settings)
    ]
    allowed, (person, form, settings) = school.pick(choices, model.may_change_settings, situations.setting)
    attempt = Attempt(person, allowed, save(school, person, form, settings=settings), (repr(form), settings))
    if went_through(attempt.reply):
        form.settings = settings
    return attempt


def _publish(school, allowed, person, form):
    reply = school.callers[person].post(f"admin/forms/{form.uuid}/publish")
    attempt = Attempt(person, allowed, reply, repr(form))
    if went_through(reply):
        form.publish()
    return attempt


def redesign(school):
    """Saves a draft and publishes it. One that would widen may be refused at either step."""
    designs = [(form, some_design(school, form.settings)) for form in school.forms for _ in range(8)]
    choices = [(person, *each) for person, each in product(school.people, designs)]
    allowed, (person, form, design) = school.pick(choices, model.may_publish, situations.publishing, 0.5)
    reply = save(school, person, form, **as_json(design))
    if not went_through(reply):
        return Attempt(person, allowed, reply, (form, design))
    assert model.may_design(person, form)
    form.draft = design
    return _publish(school, allowed, person, form)


def publish(school):
    """A new form, or a draft that someone else was not allowed to publish."""
    waiting = [form for form in school.forms if form.draft != form.published]
    choices = [(person, form, form.draft) for person, form in product(school.people, waiting)]
    allowed, (person, form, _) = school.pick(choices, model.may_publish, situations.publishing)
    return _publish(school, allowed, person, form)


# Answers


def some_values(caller, form, number):
    """Each value says which it is, wherever it turns up."""
    values = {key: f"{key}-{number}" for key in form.published.fields}
    if "scan" in values:
        values["scan"] = [caller.upload("a.txt", values["scan"].encode())]
    if "signature" in values:
        values["signature"] = [caller.upload("a.png", picture())]
    return values


def _release(school, form):
    held = [answer for answer in form.answers if not answer.uuid]
    if len(held) == RELEASED_TOGETHER:
        rows = school.callers[school.root].rows(form.uuid)
        for answer in held:
            [answer.uuid] = [
                row["answerId"] for row in rows if row["values"]["note"] == answer.values["note"]
            ]


def submit(school):
    forms = [form for form in school.forms if form.published]
    choices = product(school.people, forms and [school.random.choice(forms)], school.people)
    allowed, (person, form, subject) = school.pick(choices, model.may_submit, situations.filling, 0.8)
    caller, number = school.callers[person], next(numbers)
    values = some_values(caller, form, number)
    if school.random.random() < 0.2:
        values.pop("signature", None)
    reply = caller.submit(form.uuid, values, subjectId=subject.id)
    if went_through(reply):
        people = (None, None, None) if form.settings.get("anonymous") else (person, subject, subject.in_class)
        form.answers.append(Answer(form, number, values, *people, ok(reply)["answerId"]))
        _release(school, form)
    return Attempt(person, allowed, reply, (form, subject))


def _change(school, path, may, kind_of, change, deleted=False):
    """`change` gives the rest of the body, and what the answer has afterwards."""
    answers = [answer for answer in school.answers if answer.uuid and answer.deleted == deleted]
    allowed, (person, answer) = school.pick(product(school.people, answers), may, kind_of)
    body, after = change(person, answer)
    reply = school.callers[person].post(path, answerId=answer.uuid, **body)
    attempt = Attempt(person, allowed, reply, (answer.form, repr(answer)))
    if went_through(reply):
        vars(answer).update(after)
    return attempt


def _rewritten(person, answer):
    texts = {key: f"{value}." for key, value in answer.values.items() if TYPES[key] == "text"}
    return ({"values": answer.values | texts},) * 2


def correct(school):
    return _change(school, "answer/edit", model.may_correct, situations.correcting, _rewritten)


def withdraw(school):
    after = {"deleted": True, "withdrawn": True}
    return _change(
        school, "answer/withdraw", model.may_correct, situations.correcting, lambda *_: ({}, after)
    )


def edit(school):
    return _change(school, "admin/data/edit", model.may_edit, situations.editing, _rewritten)


def set_status(school):
    def change(person, answer):
        body = {"status": school.random.choice(sorted({"pending", "done", "rejected"} - {answer.status}))}
        return body, body | {"status_set_by": [*answer.status_set_by, person]}

    return _change(school, "admin/data/status", model.may_handle, situations.changing, change)


def delete(school):
    return _change(
        school, "admin/data/delete", model.may_handle, situations.changing, lambda *_: ({}, {"deleted": True})
    )


def restore(school):
    return _change(
        school,
        "admin/data/restore",
        model.may_restore,
        situations.restoring,
        lambda *_: ({}, {"deleted": False}),
        True,
    )


WEIGHTS = {
    submit: 22,
    change_settings: 14,
    set_status: 13,
    publish: 4,
    redesign: 10,
    edit: 7,
    share: 6,
    restore: 6,
    delete: 6,
    withdraw: 4,
    correct: 3,
    copy: 2,
    create: 1,
}
