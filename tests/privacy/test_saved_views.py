from datetime import timedelta

from django.utils import timezone

from answers.models import SavedView
from privacy.actions.retention import erase_expired
from tests.callers import ok
from tests.factories import field
from tests.privacy.traces import erase

TYPED = {"field": "note", "op": "prefix", "value": "示例姐"}
BY_CLASS = {"field": "$subjectClass", "op": "in", "values": ["一班"]}


def save(caller, form, **views):
    for name, wanted in views.items():
        ok(caller.post("admin/data/views", formUuid=form, kind="table", name=name, filters=[wanted]))


def stored():
    return dict(SavedView.objects.values_list("name", "filters"))


def test_an_erased_person_is_in_no_view(admin, form, family):
    sibling = {"field": "$subjectId", "op": "eq", "value": family.sibling.id}
    friends = {"field": "friends", "op": "in", "values": [family.sibling.id, family.pupil.id]}
    save(admin, form, about=sibling | {"value": family.pupil.id}, friends=friends, 示例姐姐的班=BY_CLASS)
    save(admin, form, sibling=sibling, typed=TYPED, plain=BY_CLASS)

    erase(family.pupil)

    assert stored() == {"sibling": [sibling], "typed": [{"field": "note"}], "plain": [BY_CLASS]}


def test_a_view_that_may_name_someone_lasts_as_long_as_an_answer(admin, student):
    form = admin.publish(field("note", searchable=True), settings={"retentionDays": 1})
    save(
        admin,
        form,
        about={"field": "$subjectId", "op": "eq", "value": student.id},
        typed=TYPED,
        plain=BY_CLASS,
    )
    SavedView.objects.update(saved_at=timezone.now() - timedelta(3))
    save(admin, form, new=TYPED)

    erase_expired()

    assert set(stored()) == {"plain", "new"}
