"""Calculations, checks and starting values, from the submit to the edit."""

import pytest

from identity.models import Membership, Person
from identity.models.roles import Module, Role
from tests.answers.wire import act, at, between, counts, detail, eq, prefix, reason, stats
from tests.callers import faults, ids, ok
from tests.factories import field, options
from tests.forms_app.drafting import condition


def computed(key, formula, **settings):
    return field(key, "computed", formula=formula, **settings)


def test_a_calculation_replaces_what_is_sent_and_follows_each_edit(admin, student):
    form = admin.publish(field("n", "number"), computed("half", "{n} / 2"), settings={"allowEdit": True})

    answer = student.answer(form, n=1, half={"any": "thing"})
    assert detail(admin, answer)["values"] == {"n": 1, "half": 0.5}
    ok(student.post("answer/edit", answerId=answer, values={"n": 4, "half": 0.5}))
    assert detail(admin, answer)["values"] == {"n": 4, "half": 2}
    ok(act(admin, "edit", answer, values={"half": 9}))
    assert detail(admin, answer)["values"] == {}


def test_a_result_is_filtered_and_counted_as_its_type(admin, student):
    form = admin.publish(
        field("n", "number"),
        computed("twice", "{n} * 2", searchable=True),
        computed("big", "{n} > 5", searchable=True),
        computed("said", '"=第" & {n}', searchable=True),
    )
    small, large = student.answer(form, n=1.5), student.answer(form, n=10)

    assert ids(admin.rows(form, between("twice", 3, 19))) == [small]
    assert ids(admin.rows(form, eq("big", True))) == [large]
    assert ids(admin.rows(form, prefix("said", "=第1."))) == [small]
    assert counts(stats(admin, form, field="twice")["byField"]) == [(3, 1), (20, 1)]


def test_a_key_keeps_the_type_of_its_published_results(admin):
    form = admin.publish(computed("c", "1"))
    admin.republish(form, field("c", "number"))
    ok(admin.change(form, groups=[{"key": "main", "fields": [computed("c", '"one"')]}]))

    assert list(faults(admin.post(f"admin/forms/{form}/publish"))) == ["groups[0].fields[0].type"]


def test_a_check_refuses_only_when_it_is_false_and_its_field_is_shown(admin, student):
    check = {"formula": "{end} >= {start}", "message": "<b>100%(s)</b>"}
    one_of = {"formula": "OR(FILLED({end}), FILLED({why}))"}
    form = admin.publish(
        field("start", "date"),
        field("end", "date", check=check),
        field("why", showIf=condition("start", "filled"), check=one_of),
    )

    assert faults(student.submit(form, {"start": "2027-01-10", "end": "2027-01-09"})) == {
        "values.end": check["message"]
    }
    assert list(faults(student.submit(form, {"start": "2027-01-10"}))) == ["values.why"]
    assert list(faults(student.submit(form, {"start": "soon", "end": "2027-01-09"}))) == ["values.start"]
    for values in ({}, {"end": "2027-01-09"}, {"start": "2027-01-10", "end": "2027-01-10"}):
        ok(student.submit(form, values))


@pytest.mark.parametrize(("kind", "wrap"), [("radio", str), ("multiselect", lambda value: ["a", value])])
def test_a_hidden_option_cannot_be_chosen(admin, classes, kind, wrap):
    offered = [*options("a"), {"value": "b", "label": "一班专用", "showIf": {"formula": '{$class} = "一班"'}}]
    form = admin.publish(field("pick", kind, options=offered))

    ok(classes.one.pupils[0].submit(form, {"pick": wrap("b")}))
    assert list(faults(classes.two.pupils[0].submit(form, {"pick": wrap("b")}))) == ["values.pick"]


def test_a_read_only_field_holds_its_formula_or_else_its_default_and_never_blocks(admin, classes, student):
    form = admin.publish(
        field("class", prefill="{$class}", readOnly=True, required=True),
        field("grade", prefill="{$grade}", readOnly=True, default="未分年级"),
        field("none", readOnly=True),
    )
    sent = {"class": "别的班", "grade": 1, "none": "x"}

    stored = [detail(admin, who.answer(form, **sent))["values"] for who in (classes.one.pupils[0], student)]

    assert stored == [{"class": "一班", "grade": "未分年级"}, {"grade": "未分年级"}]


def test_starting_values_are_the_subjects_and_go_to_those_who_may_fill_for_them(admin, classes):
    child, stranger = classes.children[1], classes.one.pupils[1]
    form = admin.publish(
        field("name", prefill="{$name}"),
        field("copies", "number", default=2),
        field("fee", "number", prefill="{copies} * 10 / 3", decimals=1),
        field("class", "radio", options=options("一班"), prefill="{$class}"),
        computed("number", "{$number}", staffOnly=True),
        computed("where", "{$class}"),
        settings={"guardiansFill": True},
    )

    assert ok(classes.parent.get("answer/prefill", formUuid=form, subjectId=child.id)) == {
        "values": {"name": child.person.name, "fee": 6.7},
        "facts": {"class": "二班"},
        "fixed": [],
    }
    assert (
        reason(classes.parent.get("answer/prefill", formUuid=form, subjectId=stranger.id))
        == "subject_forbidden"
    )
    answer = ok(classes.parent.submit(form, {"name": "改过的"}, subjectId=child.id))["answerId"]
    assert detail(admin, answer)["values"] == {"name": "改过的", "where": "二班"}


def test_a_form_learns_no_name_from_another_school_and_no_parents_number(admin, person, other_school):
    outsider, parent, pupil = (
        person(Role.STUDENT, school=other_school),
        person(Role.PARENT),
        person(Role.STUDENT),
    )
    for who, number in ((outsider, "S9"), (parent, "13800000000"), (pupil, "S1")):
        Membership.objects.filter(person=who.id).update(number=number)
    form = admin.publish(field("name", prefill="{$name}"), field("number", prefill="{$number}"))

    assert [
        ok(admin.get("answer/prefill", formUuid=form, subjectId=who.id))["values"]
        for who in (outsider, parent, pupil)
    ] == [{}, {"name": parent.person.name}, {"name": pupil.person.name, "number": "S1"}]


def test_a_staff_number_goes_only_to_its_holder_and_to_admins(admin, person):
    colleague, sharer = person(Role.TEACHER), person(Role.TEACHER)
    Membership.objects.filter(person=colleague.id).update(number="T7")
    form = admin.publish(field("number", prefill="{$number}", readOnly=True))
    ok(admin.share(form, (sharer, "handle")))

    def learnt(who):
        start = ok(who.get("answer/prefill", formUuid=form, subjectId=colleague.id))
        answer = ok(who.submit(form, {}, subjectId=colleague.id))["answerId"]
        return start["values"].get("number"), start["facts"]["number"], detail(admin, answer)["values"]

    assert learnt(colleague) == learnt(admin) == ("T7", "T7", {"number": "T7"})
    assert learnt(sharer) == (None, "", {})


def test_a_read_only_field_that_cannot_hold_a_fact_falls_back_and_does_not_block(admin, classes):
    pupil, listed = classes.one.pupils[0], options("二班", "其他")
    form = admin.publish(
        field("class", "radio", options=listed, prefill="{$class}", readOnly=True),
        field("else", "radio", options=listed, prefill="{$class}", readOnly=True, default="其他"),
        field(
            "bus",
            "radio",
            options=[listed[0] | {"showIf": {"formula": "FALSE"}}],
            readOnly=True,
            default="二班",
        ),
    )

    start = ok(pupil.get("answer/prefill", formUuid=form))

    assert (start["values"], start["fixed"]) == ({"else": "其他"}, ["class", "else"])
    assert detail(admin, pupil.answer(form))["values"] == {"else": "其他", "bus": "二班"}


def test_a_result_that_stays_masked_does_not_stop_its_designer(admin, person, student):
    illness = field("illness", sensitive=True)
    form = admin.publish(illness, computed("copy", "{illness}"))
    student.answer(form, illness="哮喘")
    admin.republish(form, illness, computed("copy", '"无"'))

    ok(person(Role.TEACHER, modules=[Module.FORMS]).change(form, settings={"paged": True}))

    assert admin.rows(form)[0]["values"] == {"illness": "****", "copy": "****"}


def test_an_edit_keeps_the_day_and_the_subject_as_they_were(admin, classes):
    pupil = classes.one.pupils[0]
    form = admin.publish(field("note"), computed("stamp", "{$name} & {$class} & TODAY() & {note}"))
    with at("2026-09-01T07:30"):
        answer = pupil.answer(form)
    Person.objects.filter(id=pupil.id).update(name="改名")
    classes.one.row.name = "新班"
    classes.one.row.save()

    ok(act(admin, "edit", answer, values={"note": "！"}))

    edited = detail(admin, answer)
    assert edited["values"]["stamp"] == f"{pupil.person.name}一班2026-09-01！"
    assert edited["facts"] == {"class": "一班", "name": pupil.person.name, "today": "2026-09-01"}


def test_what_is_worked_out_from_a_sensitive_value_is_masked_with_it(admin, student):
    form = admin.publish(
        field("weight", "number", sensitive=True),
        computed("bmi", "{weight} / 2"),
        field("copy", prefill="{bmi}", readOnly=True),
        computed("other", "1"),
    )
    answer = student.answer(form, weight=50)

    assert sorted(detail(admin, answer)["masked"]) == ["bmi", "copy", "weight"]
    ok(act(admin, "edit", answer, values=detail(admin, answer)["values"]))
    assert ok(student.get("answer/detail", answerId=answer))["values"]["copy"] == "25"


def test_marking_an_input_later_masks_results_that_the_form_no_longer_has(admin, student):
    form = admin.publish(field("weight", "number"), computed("a", "{weight}"), computed("b", "{a}"))
    answer = student.answer(form, weight=50)

    admin.republish(form, field("weight", "number", sensitive=True), computed("b", "1"))

    assert sorted(detail(admin, answer)["masked"]) == ["a", "b", "weight"]


def test_whoever_may_only_count_cannot_pick_out_a_person_by_a_calculation(admin, person):
    counter = person(Role.LEADER, modules=[Module.STATS])
    form = admin.publish(
        computed("is_her", '{$name} = "示例甲"', searchable=True),
        computed("derived", "IF({is_her}, 1, 0)", searchable=True),
        computed("in_class", '{$class} = "一班"', searchable=True),
    )

    replies = [
        counter.post("admin/data/stats", formUuid=form, field=key)
        for key in ("is_her", "derived", "in_class")
    ]

    assert [reply.status_code for reply in replies] == [403, 403, 200]
