import time
from unittest import mock

from answers.reports import statistics
from identity.models.roles import Module, Role
from tests.answers.wire import act, counts, eq, stats
from tests.callers import faults, ok
from tests.factories import field, options


def test_statuses_come_in_order_with_zeros(admin, form):
    admin.answer(form)
    ok(act(admin, "status", admin.answer(form), status="done"))

    counted = stats(admin, form)

    assert counted["total"] == 2
    assert [(each["label"], each["count"]) for each in counted["byStatus"]] == [
        ("待处理", 1),
        ("处理中", 0),
        ("已完成", 1),
        ("已驳回", 0),
    ]
    assert stats(admin, form, status="done")["total"] == 1


def test_an_answer_counts_in_each_of_its_options_removed_ones_too(admin):
    form = admin.publish(field("tags", "multiselect", searchable=True, options=options("gone", "a", "A")))
    admin.answer(form, tags=["a", "gone"])
    admin.republish(form, field("tags", "multiselect", searchable=True, options=options("new", "A", "a")))
    admin.answer(form, tags=["a", "A"])

    buckets = stats(admin, form, field="tags")["byField"]

    assert counts(buckets) == [("new", 0), ("A", 1), ("a", 2), ("gone", 1)]
    assert buckets[-1]["label"] == "选项gone"


def test_typed_values_are_counted_as_they_were_typed(admin):
    form = admin.publish(*(field(kind, kind, searchable=True) for kind in ("text", "number", "switch")))
    long = "长" * 300
    for text, number in [("Li", 0), ("Li", 0.0), ("li", -1.5), (long + "a", 10), (long + "b", 2)]:
        admin.answer(form, text=text, number=number, switch=False)

    def by(key):
        return counts(stats(admin, form, field=key)["byField"])

    assert dict(by("text")) == {"Li": 2, "li": 1, long + "a": 1, long + "b": 1}
    assert by("number") == [(-1.5, 1), (0, 2), (2, 1), (10, 1)]
    assert dict(by("switch")) == {True: 0, False: 5}


def test_of_many_typed_values_only_the_commonest_are_listed(admin, form, monkeypatch):
    monkeypatch.setattr(statistics, "MAX_FREE_BUCKETS", 1)
    for note in "abb":
        admin.answer(form, note=note)

    counted = stats(admin, form, field="note")

    assert (counts(counted["byField"]), counted["truncated"]) == ([("b", 2)], True)


def test_the_field_must_be_searchable(admin):
    assert list(faults(admin.post("admin/data/stats", formUuid=admin.publish(), field="note"))) == ["field"]


class TestCache:
    @staticmethod
    def seen(caller, form, **more):
        counted = stats(caller, form, **more)
        return counted["total"], counted["cached"]

    def test_a_new_answer_does_not_clear_it_but_fresh_a_version_and_a_minute_do(self, admin, form):
        assert self.seen(admin, form) == (0, False)
        admin.answer(form)
        assert self.seen(admin, form) == (0, True)
        assert self.seen(admin, form, fresh=True) == (1, False)
        assert self.seen(admin, form) == (1, True)
        admin.republish(form, field("other"))
        assert self.seen(admin, form) == (1, False)
        with mock.patch("time.time", return_value=time.time() + 61):
            assert self.seen(admin, form) == (1, False)

    def test_filtered_counts_are_neither_served_from_it_nor_put_in_it(self, admin, form):
        admin.answer(form, pick="a")

        for _ in range(2):
            assert self.seen(admin, form, filters=[eq("pick", "b")]) == (0, False)
            assert self.seen(admin, form, status="done") == (0, False)
        assert self.seen(admin, form) == (1, False)

    def test_it_is_cached_separately_by_person_scope_and_school(
        self, super_admin, other_admin, person, student
    ):
        form, leader = (
            super_admin.publish(school=0),
            person(Role.TEACHER, modules=[Module.STATS], sees_all=True),
        )
        student.answer(form)

        assert self.seen(leader, form) == self.seen(super_admin, form) == (1, False)
        leader.person.memberships.update(sees_all=False)
        assert self.seen(leader, form) == (0, False)
        elsewhere = super_admin.post(f"admin/data/stats?schId={other_admin.school_id}", formUuid=form)
        assert ok(elsewhere)["total"] == 0

    def test_labels_follow_the_readers_language(self, admin, form):
        stats(admin, form)

        counted = ok(
            admin.call("POST", "admin/data/stats", {"formUuid": form}, headers={"Accept-Language": "en"})
        )

        assert (counted["cached"], counted["byStatus"][0]["label"]) == (True, "Pending")
