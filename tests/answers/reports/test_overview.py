"""The forms list: who finds which forms, and what they are told."""

from identity.models.roles import Module, Role
from tests.callers import ok, refusal
from tests.factories import field, groups
from tests.notifications.families import from_now


def listed(caller, **query):
    return {each["name"]: each for each in ok(caller.get("admin/overview", **query))["items"]}


def draft(author, name, **more):
    body = {"name": name, "audience": ["STUDENT"], "groups": groups(field("a"))}
    return ok(author.post("admin/forms", **body, **more))["formUuid"]


def test_everyone_finds_the_forms_that_they_may_view_or_count(admin, person, student, other_admin):
    shared, _other, _draft = admin.publish(name="共享"), admin.publish(name="别的"), draft(admin, "草稿")
    other_admin.publish(name="他校")
    holder, designer = person(Role.TEACHER), person(Role.TEACHER, modules=[Module.FORMS])
    counter = person(Role.LEADER, modules=[Module.STATS])
    ok(admin.share(shared, (holder, "read")))

    assert list(listed(admin)) == list(listed(designer)) == ["草稿", "别的", "共享"]
    assert list(listed(counter)) == ["别的", "共享"]
    assert {name: each["abilities"] for name, each in listed(holder).items()} == {"共享": ["count", "read"]}
    assert [each["counts"] for each in listed(designer).values()] == [None] * 3
    assert refusal(student.get("admin/overview")) == (403, 3, "module_forbidden")
    for query in ({"deleted": True}, {"needsManager": True}):
        assert refusal(counter.get("admin/overview", **query)) == refusal(counter.get("admin/forms"))


def test_counting_a_form_shows_nothing_of_its_draft(admin, person):
    ok(admin.change(admin.publish(name="视力"), name="裁员名单"))
    counter = person(Role.LEADER, modules=[Module.STATS])

    assert "裁员" not in str(listed(counter))
    assert (list(listed(counter, keyword="视力")), list(listed(counter, keyword="裁员"))) == (["视力"], [])
    assert listed(admin, keyword="裁员")["视力"]["definition"]["name"] == "裁员名单"


def test_mine_are_those_that_i_hold_a_share_of_or_that_ask_my_classes(admin, classes):
    teacher, seen = classes.one.teacher, {"teachersSeeClass": True}
    for name, roster in {
        "全校": {},
        "本班": {"classes": [classes.one.id]},
        "点名": {"people": [classes.one.pupils[0].id]},
        "别班": {"classes": [classes.two.id]},
    }.items():
        admin.publish(name=name, audience=["STUDENT"], settings=seen | {"roster": roster})
    admin.publish(name="教师", audience=["TEACHER"], settings=seen)
    admin.publish(name="不给班主任看", audience=["STUDENT"])
    ok(admin.share(admin.publish(name="共享"), (teacher, "count")))

    assert set(listed(teacher, mine=True)) == {"全校", "本班", "点名", "共享"}
    assert {name for name, each in listed(teacher).items() if not each["mine"]} == {
        "别班",
        "教师",
        "不给班主任看",
    }
    assert list(listed(teacher, mine=True, page=2, pageSize=3)) == ["全校"]


def test_a_form_says_why_it_takes_no_answer(admin, student):
    student.answer(admin.publish(name="full", settings={"maxAnswers": 1}))
    admin.publish(name="closed", settings={"closesAt": from_now(hours=-1)})
    admin.publish(name="not_open", settings={"opensAt": from_now(hours=1)})
    admin.publish(name="open")
    ok(admin.post(f"admin/forms/{admin.publish(name='disabled')}/disable"))
    draft(admin, "not_published")

    found = listed(admin)

    assert len(found) == 6
    assert [each["state"] for each in found.values()] == list(found)
