"""What people try. Each action calls the API and, if that lets it through, does the same to the model."""

from dataclasses import dataclass
from itertools import count, product
from typing import Any

from tests.answers.wire import picture
from tests.callers import ok
from tests.factories import field, groups
from tests.policy import model
from tests.policy.model import Answer, Design, Form, Person
from tests.policy.situations import changing, designing, filling

SWITCHES = ["allowEdit", "guardiansFill", "teachersSeeClass", "guardiansSee", "subjectSees", "staffFill"]
TYPES = {"note": "text", "secret": "text", "scan": "upload", "signature": "signature"}
RELEASED_TOGETHER = 5
numbers = count()


@dataclass
class Attempt:
    person: Person
    allowed: bool | None
    """By the model, before the call. None where either outcome is right."""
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
    allowed, (person, classes) = school.pick(
        choices,
        model.may_create,
        lambda person, classes: (*sorted(person.modules & model.MAKING), bool(classes)),
    )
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
        choices, model.may_copy, lambda person, form, _: designing(person, form)
    )
    form = Form(None, source.draft, with_roster(source.settings, classes), {})
    reply = _make(school, person, f"admin/forms/{source.uuid}/copy", form, classes=classes)
    return Attempt(person, allowed, reply, (source, classes))


def share(school):
    allowed, (person, form) = school.pick(product(school.people, school.forms), model.may_share, designing)
    shares = some_shares(school)
    reply = school.callers[person].call("PUT", f"admin/forms/{form.uuid}/shares", {"items": as_items(shares)})
    attempt = Attempt(person, allowed, reply, (repr(form), shares))
    if went_through(reply):
        form.shares = shares
    return attempt


def _save(school, person, form, **changes):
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
    def facts(person, form, settings):
        [name] = [key for key in [*SWITCHES, "roster"] if settings.get(key) != form.settings.get(key)]
        if not model.may_design(person, form):
            return "no designer"
        power = model.FORMS in person.modules if name == "roster" else model.may_widen(person, form)
        return name, bool(settings.get(name)), name in settings, power

    choices = [
        (person, form, settings)
        for person, form in product(school.people, [form for form in school.forms if form.answers])
        for settings in _one_setting_changed(school, person, form)
        if settings != form.settings and is_valid(form.draft, settings) and is_valid(form.published, settings)
    ]
    allowed, (person, form, settings) = school.pick(choices, model.may_change_settings, facts)
    attempt = Attempt(person, allowed, _save(school, person, form, settings=settings), (repr(form), settings))
    if went_through(attempt.reply):
        form.settings = settings
    return attempt


def _publishing(person, form, design):
    if not (form.answers and model.may_design(person, form)):
        return designing(person, form), form.is_class_form
    dropped = [key for key in design.fields if form.sensitive.get(key) and key not in form.published.fields]
    return (
        model.unmasks(form, design),
        model.adds_families(form, design),
        bool(dropped),
        model.may_widen(person, form),
    )


def redesign(school):
    """A draft shows nothing, so one that would widen may be refused now or when it is published."""
    designs = [(form, some_design(school, form.settings)) for form in school.forms for _ in range(4)]
    choices = [(person, *each) for person, each in product(school.people, designs)]
    publishable, (person, form, design) = school.pick(choices, model.may_publish, _publishing)
    allowed = model.may_design(person, form) and (publishable or None)
    attempt = Attempt(person, allowed, _save(school, person, form, **as_json(design)), (form, design))
    if went_through(attempt.reply):
        form.draft = design
    return attempt


def publish(school):
    waiting = [form for form in school.forms if form.draft != form.published]
    choices = [(person, form, form.draft) for person, form in product(school.people, waiting)]
    allowed, (person, form, _) = school.pick(choices, model.may_publish, _publishing)
    attempt = Attempt(
        person, allowed, school.callers[person].post(f"admin/forms/{form.uuid}/publish"), repr(form)
    )
    if went_through(attempt.reply):
        form.publish()
    return attempt


# Answers


def _values(caller, form, number):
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
    allowed, (person, form, subject) = school.pick(choices, model.may_submit, filling, 0.8)
    caller, number = school.callers[person], next(numbers)
    values = _values(caller, form, number)
    if school.random.random() < 0.2:
        values.pop("signature", None)
    reply = caller.submit(form.uuid, values, subjectId=subject.id)
    if went_through(reply):
        people = (None, None, None) if form.settings.get("anonymous") else (person, subject, subject.in_class)
        form.answers.append(Answer(form, number, values, *people, ok(reply)["answerId"]))
        _release(school, form)
    return Attempt(person, allowed, reply, (form, subject))


def _change(school, path, may, change, deleted=False):
    """`change` gives the rest of the body, and what the answer has afterwards."""
    answers = [answer for answer in school.answers if answer.uuid and answer.deleted == deleted]
    allowed, (person, answer) = school.pick(
        product(school.people, answers), may, lambda *pair: (path, changing(*pair))
    )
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
    return _change(school, "answer/edit", model.may_correct, _rewritten)


def withdraw(school):
    after = {"deleted": True, "withdrawn": True}
    return _change(school, "answer/withdraw", model.may_correct, lambda *_: ({}, after))


def edit(school):
    return _change(school, "admin/data/edit", model.may_edit, _rewritten)


def set_status(school):
    def change(person, answer):
        body = {"status": school.random.choice(sorted({"pending", "done", "rejected"} - {answer.status}))}
        return body, body | {"status_set_by": [*answer.status_set_by, person]}

    return _change(school, "admin/data/status", model.may_handle, change)


def delete(school):
    return _change(school, "admin/data/delete", model.may_handle, lambda *_: ({}, {"deleted": True}))


def restore(school):
    return _change(school, "admin/data/restore", model.may_restore, lambda *_: ({}, {"deleted": False}), True)


WEIGHTS = {
    submit: 22,
    change_settings: 14,
    set_status: 13,
    publish: 9,
    redesign: 7,
    edit: 7,
    share: 6,
    restore: 6,
    delete: 6,
    withdraw: 4,
    correct: 3,
    copy: 2,
    create: 1,
}
