"""Shares across schools, given at random. What the leader can do in each school must agree with the model."""

from collections import Counter
from random import Random

from identity.models import Membership
from identity.models.roles import Module, Role
from tests.callers import ids, ok
from tests.factories import SchoolFactory
from tests.project.bureau.conftest import FIELDS, share
from tests.project.policy import model

ROUNDS = 12


def tries(leader, form, answer, where):
    """Whether each ability's call goes through."""
    return {
        "count": leader.post(f"admin/data/stats{where}", formUuid=form),
        "read": leader.call("GET", f"admin/data/detail{where}&answerId={answer}"),
        "reveal": leader.call("GET", f"admin/data/detail{where}&answerId={answer}&reveal=true"),
        "handle": leader.post(f"admin/data/status{where}", answerId=answer, status="done"),
        "manage": leader.post(f"admin/forms/{form}/disable{where}"),
    }


def test_a_leader_reaches_what_the_model_says(super_admin, person):
    random, seen = Random(0), Counter()
    leader = person(Role.BUREAU, school=SchoolFactory())
    admins = {each.id: person(Role.SCHOOL_ADMIN, school=each) for each in SchoolFactory.create_batch(3)}
    form = super_admin.publish(*FIELDS, school=0)
    answers = {school: admin.answer(form, health="哮喘") for school, admin in admins.items()}

    for _ in range(ROUNDS):
        given = model.BureauShare(
            random.choice(model.LEVELS[:3]), random.sample(list(admins), random.randint(1, 2))
        )
        ok(share(super_admin, form, leader, given.access, given.schools))
        modules = random.choice([[], list(Module)])
        Membership.objects.filter(person=leader.id).update(modules=modules, sees_all=True)
        school = random.choice(list(admins))

        for ability, reply in tries(leader, form, answers[school], f"?schId={school}").items():
            allowed = model.reaches_across(given, ability, school)
            assert reply.status_code == (200 if allowed else 403), (given, ability, school)
            seen[ability, allowed] += 1
        together = leader.post("admin/data/list", formUuid=form, order="asc").json()["data"]
        readable = [answers[each] for each in admins if model.reaches_across(given, "read", each)]
        assert ids(together["items"] if together else []) == readable
        said = ok(admins[school].get("resolve", formUuid=form))["filling"]["readers"]
        assert (leader.person.name in said) == model.reaches_across(given, "count", school)

    assert len(seen) == 9, "each ability but manage is both given and refused"
