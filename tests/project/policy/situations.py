"""What the rules can tell apart in a case. The test spends its calls on the cases that it has seen least."""

from tests.project.policy import model


def facts(**candidates):
    return frozenset(name for name, holds in candidates.items() if holds)


def designing(person, form):
    return facts(
        manager=model.is_shared(person, "manage", form),
        handler=model.is_shared(person, "handle", form),
        has_a_manager="manage" in form.shares.values(),
        admin=person.is_admin,
        designer=model.FORMS in person.modules,
        reader=person.is_admin and model.DATA in person.modules,
    )


def creating(person, classes):
    return facts(
        any_form=model.FORMS in person.modules,
        class_forms=model.CLASS_FORMS in person.modules,
        roster=classes,
    )


def setting(person, form, settings):
    if not model.may_design(person, form):
        return facts(looks=model.FORMS in person.modules)
    [name] = {name for name in settings | form.settings if settings.get(name) != form.settings.get(name)}
    return facts(
        **{name: True},
        off=settings.get(name) is False,
        default=name not in settings,
        trusted=model.FORMS in person.modules if name == "roster" else model.may_widen(person, form),
    )


def publishing(person, form, design):
    if not (form.answers and model.may_design(person, form)):
        return facts(
            new=not form.published, designs=model.may_design(person, form), class_form=form.is_class_form
        )
    return facts(
        unmasks=model.unmasks(form, design),
        adds_families=model.adds_families(form, design),
        trusted=model.may_widen(person, form),
    )


def filling(person, form, subject):
    return facts(
        oneself=subject is person,
        guardian=subject in person.children,
        pupil=subject.in_class,
        handler=model.is_shared(person, "handle", form),
        by_module=person.modules & {model.FORMS, model.DATA},
        own_case=subject is person and model.has(person, "handle", form),
        staff_fill=form.settings.get("staffFill", form.default_staff_fill),
        roster="roster" in form.settings,
    )


def changing(person, answer):
    if not model.reaches(person, "handle", answer):
        return facts(stranger=True, reader=model.reaches(person, "read", answer))
    by_module = model.scopes_holding(person, answer) if model.has_module(person, "handle") else set()
    return facts(
        sees_all="ALL" in by_module,
        their_teacher="TEACHING_CLASS" in by_module,
        handler=model.is_shared(person, "handle", answer.form),
        subject=answer.subject is person,
        guardian=answer.subject in person.children,
        decided=set(answer.status_set_by) - {person},
        concerns_a_handler=any(
            answer.subject in [other, *other.children] and model.is_shared(other, "handle", answer.form)
            for other in answer.form.shares
            if other is not person and not answer.status_set_by
        ),
    )


def editing(person, answer):
    if "signature" in answer.values and model.may_handle(person, answer):
        return facts(signed=True, submitter=answer.submitter is person)
    return changing(person, answer)


def restoring(person, answer):
    if answer.withdrawn and model.may_handle(person, answer):
        return facts(withdrawn=True, submitter=answer.submitter is person)
    return changing(person, answer)


def correcting(person, answer):
    return facts(
        submitter=answer.submitter is person,
        subject=answer.subject is person,
        open=answer.form.settings.get("allowEdit") and answer.status == "pending",
    )


def reading(person, answer):
    form, is_submitter, sees = answer.form, answer.submitter is person, model.is_own(person, answer)
    is_subject = answer.subject is person and not is_submitter
    is_guardian = answer.subject in person.children and not is_submitter
    scopes = model.scopes_holding(person, answer) if model.has_module(person, "count") else set()
    return facts(
        **dict.fromkeys({"ALL"} & scopes or scopes, True),
        **{f"{level}_share": form.shares.get(person) == level for level in model.LEVELS},
        reader=model.has_module(person, "read"),
        counter=model.has_module(person, "count") and not model.has_module(person, "read"),
        submitter=is_submitter,
        seeing_subject=is_subject and sees,
        other_subject=is_subject and not sees,
        seeing_guardian=is_guardian and sees,
        other_guardian=is_guardian and not sees,
        sensitive=any(form.sensitive[key] for key in answer.values),
        binned=answer.deleted,
        held=not answer.uuid,
        moved=answer.subject and answer.subject.in_class != answer.subject_class,
    )
