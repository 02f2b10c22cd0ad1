"""Everyone in a random school reads a lookup form's rows, by every call, as the model says."""

from random import Random

import pytest

from tests.callers import ok
from tests.imports.sheets import counts, imported
from tests.notifications.families import from_now
from tests.project.policy import actions, model
from tests.project.policy.reading import check_routes
from tests.project.policy.school import School


@pytest.mark.parametrize(
    ("seed", "switches", "is_open"),
    [(0, {"teachersSeeClass": True}, True), (1, {"guardiansSee": False}, True), (2, {}, False)],
)
def test_a_row_is_read_by_its_family_while_the_form_is_open_and_by_staff(db, seed, switches, is_open):
    school = School(Random(seed), None)
    office, settings = school.callers[school.root], {"lookup": True} | switches
    design = model.Design(["STUDENT", "PARENT"], {"note": False, "secret": True})
    form = model.Form(None, design, settings, actions.some_shares(school), is_open=is_open)
    form.shares.pop(school.root, None)
    body = actions.as_json(design) | {
        "shares": actions.as_items(form.shares),
        "code": "marks",
        "name": "示例",
    }
    window = {"opensAt": from_now(hours=-1 if is_open else 1)}
    form.uuid = ok(office.post("admin/forms", settings=settings | window, **body))["formUuid"]
    ok(office.post(f"admin/forms/{form.uuid}/publish"))
    form.publish()
    sheet = "".join(f"\n{each.id},note-{each.id},secret-{each.id}" for each in school.pupils)
    assert counts(imported(office, "answers", f"用户ID,note,secret{sheet}", form.uuid)) == {"added": 4}
    ids = {row["subjectId"]: row["answerId"] for row in office.rows(form.uuid)}
    for pupil in school.pupils:
        values = {key: f"{key}-{pupil.id}" for key in design.fields}
        form.answers.append(
            model.Answer(form, pupil.id, values, school.root, pupil, pupil.in_class, ids[pupil.id])
        )

    for person, caller in school.callers.items():
        theirs = [each for each in form.answers if each.subject in [person, *person.children]]
        check_routes(caller, person, (theirs or form.answers)[0], reveal=school.random.random() < 0.5)
