import pytest

from answers.actions import saved_views
from answers.models import SavedView
from identity.models import Membership
from identity.models.roles import Module, Role
from tests.callers import at_once, faults, ok, refusal
from tests.factories import field, options

VIEWS = "admin/data/views"
PICK = field("pick", "radio", label="口味", searchable=True, options=options("a", "b"))
FIELDS = [
    PICK,
    field("note", searchable=True),
    field("health", "radio", searchable=True, sensitive=True, options=options("asthma", "well")),
]
PICKED_A = {"field": "pick", "op": "in", "values": ["a"]}


@pytest.fixture
def form(admin):
    return admin.publish(*FIELDS, settings={"teachersSeeClass": True})


def save(caller, form, name="常用", kind="table", **more):
    return caller.post(VIEWS, formUuid=form, kind=kind, name=name, **more)


def listed(caller, form, kind="table"):
    return ok(caller.get(VIEWS, formUuid=form, kind=kind))["items"]


def names(caller, form, kind="table"):
    return [view["name"] for view in listed(caller, form, kind)]


def change(caller, view, **changes):
    return caller.call("PATCH", f"{VIEWS}/{view['viewId']}", changes)


def delete(caller, view):
    return caller.call("DELETE", f"{VIEWS}/{view['viewId']}")


def test_a_view_is_saved_renamed_replaced_and_deleted(admin, form):
    filters = [PICKED_A, {"field": "$submitTime", "op": "range", "from": "weekStart"}]
    layout = {"status": "pending", "order": "asc", "show": ["$subject", "pick"]}
    view = ok(save(admin, form, " 本周 ", filters=filters, layout=layout))

    assert (view["name"], view["filters"], view["layout"]) == ("本周", filters, layout)
    assert (listed(admin, form), listed(admin, form, "pivot")) == ([view], [])
    assert ok(change(admin, view, name="这周")) == view | {"name": "这周"}
    ok(change(admin, view, filters=[], layout={}))
    assert listed(admin, form) == [view | {"name": "这周", "filters": [], "layout": {}}]
    ok(delete(admin, view))
    assert refusal(delete(admin, view))[2] == "view_not_found"


def test_a_name_is_used_once_and_a_repeat_changes_nothing(admin, teacher, form):
    first, second = ok(save(admin, form, filters=[PICKED_A])), ok(save(admin, form, "别的"))

    assert ok(save(admin, form, filters=[PICKED_A])) == first
    assert refusal(save(admin, form))[2] == refusal(change(admin, second, name="常用"))[2] == "name_taken"
    ok(save(teacher, form))
    assert listed(admin, form) == [first, second]


@pytest.mark.django_db(transaction=True)
def test_a_double_tap_saves_one_view(admin, form):
    one, other = at_once(*[lambda: ok(save(admin, form))] * 2)

    assert [one] == [other] == listed(admin, form)


def test_a_rename_does_not_undo_an_unsharing_that_it_meets(admin, form, monkeypatch):
    view, lock = ok(save(admin, form, shared=True)), saved_views._locked_others

    def unshared_first(read):
        SavedView.objects.update(shared=False)
        return lock(read)

    monkeypatch.setattr(saved_views, "_locked_others", unshared_first)
    ok(change(admin, view, name="这周"))

    assert [(each["name"], each["shared"]) for each in listed(admin, form)] == [("这周", False)]


def test_limits_and_bad_input(admin, form, monkeypatch):
    monkeypatch.setattr(saved_views, "MAX_VIEWS", 1)
    classes = {"field": "$subjectClass", "op": "in", "values": [f"{number}班" for number in range(2000)]}

    assert refusal(save(admin, form, filters=[classes]))[2] == "view_too_large"
    assert [list(faults(save(admin, form, name))) for name in (" ", "长" * 41)] == [["name"], ["name"]]
    assert list(faults(save(admin, form, filters=[PICKED_A | {"op": "eq"}]))) == ["filters[0]"]
    assert list(faults(save(admin, form, filters=[{"field": "pick", "value": "a"}]))) == ["filters[0].op"]
    assert faults(save(admin, form, filters=[{"field": "$subjectId", "op": "eq", "value": []}]))
    assert "nothing" in faults(save(admin, form, kind="pivot", layout={"rows": "nothing"}))[""]
    assert faults(change(admin, ok(save(admin, form)), layout={}))
    assert refusal(save(admin, form, "第二个"))[2] == "too_many_views"


def test_a_colleague_is_shown_only_what_they_could_search_by_themselves(admin, person, classes, form):
    counter, reader, handler = (person(Role.TEACHER) for _ in range(3))
    ok(admin.share(form, (counter, "count"), (reader, "read"), (handler, "handle")))
    pupil = {"field": "$subjectId", "op": "eq", "value": classes.two.pupils[0].id}
    views = {
        "plain": {"filters": [PICKED_A]},
        "pupil": {"filters": [pupil]},
        "typed": {"filters": [{"field": "note", "op": "prefix", "value": "示例"}]},
        "sensitive": {"layout": {"rows": "health"}},
    }
    for name, contents in views.items():
        ok(save(admin, form, name, "pivot", shared=True, **contents))
    ok(save(admin, form, "private", "pivot"))
    own_only = person(Role.STUDENT, modules=[Module.STATS])

    assert names(counter, form, "pivot") == ["plain"]
    assert names(classes.one.teacher, form, "pivot") == ["plain", "sensitive"]
    assert names(reader, form, "pivot") == ["plain", "pupil", "typed"]
    assert names(handler, form, "pivot") == list(views)
    assert ok(own_only.get(VIEWS, formUuid=form, kind="pivot")) == {"items": [], "mayShare": False}
    assert refusal(save(own_only, form, kind="pivot", shared=True))[2] == "own_answers_only"
    assert refusal(save(counter, form, kind="pivot", filters=[pupil]))[0] == 403
    assert refusal(counter.get(VIEWS, formUuid=form, kind="table"))[0] == 403


def test_only_its_owner_changes_a_view_and_a_manager_may_delete_a_shared_one(admin, person, form):
    owner, reader = person(Role.TEACHER), person(Role.TEACHER)
    ok(admin.share(form, (owner, "read"), (reader, "read")))
    shared, private = ok(save(owner, form, shared=True)), ok(save(owner, form, "私人"))

    assert (
        refusal(delete(reader, shared))[2] == refusal(change(admin, shared, name="改"))[2] == "not_your_view"
    )
    assert refusal(delete(admin, private))[2] == "view_not_found"
    ok(delete(admin, shared))
    assert listed(owner, form) == [private]


def test_each_school_has_its_own_views_of_a_platform_form(super_admin, admin, other_admin):
    form = super_admin.publish(school=0)
    view = ok(save(admin, form, shared=True))

    assert listed(other_admin, form) == []
    assert refusal(delete(other_admin, view))[2] == "view_not_found"


def test_a_sensitive_value_is_not_kept_and_its_filter_is(admin, form):
    ok(save(admin, form, filters=[{"field": "health", "op": "eq", "value": "asthma"}, PICKED_A]))

    assert SavedView.objects.get().filters == [{"field": "health"}, PICKED_A]
    admin.republish(form, PICK | {"sensitive": True}, *FIELDS[1:])
    assert listed(admin, form)[0]["filters"] == [{"field": "health"}, {"field": "pick"}]


@pytest.mark.parametrize("left", [[], [PICK | {"searchable": False}]])
def test_a_view_of_a_removed_question_says_so_and_keeps_its_filter(admin, form, left):
    ok(save(admin, form, filters=[PICKED_A]))
    ok(save(admin, form, kind="pivot", layout={"rows": "$subjectClass", "columns": "pick"}))

    admin.republish(form, *left, *FIELDS[1:])

    [table], [pivot] = listed(admin, form), listed(admin, form, "pivot")
    assert "口味" in table["problem"]
    assert "口味" in pivot["problem"]
    assert table["filters"] == [PICKED_A]


def test_views_come_back_with_a_deleted_form_and_go_with_their_owner(admin, teacher, form):
    view = ok(save(teacher, form))
    ok(admin.call("DELETE", f"admin/forms/{form}"))
    assert refusal(change(teacher, view, name="改"))[2] == "view_not_found"
    ok(admin.post(f"admin/forms/{form}/restore"))
    assert listed(teacher, form) == [view]

    Membership.objects.filter(person=teacher.id).delete()

    assert not SavedView.objects.exists()
