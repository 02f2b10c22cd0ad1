from functools import partial
from uuid import UUID

import pytest

from access.actions.grants import grant_access, revoke_access
from access.actions.owners import set_owner
from access.models import Grant, Ownership
from identity.models import AuditEntry
from tests.callers import at_once, ok

pytestmark = pytest.mark.django_db(transaction=True)


def test_first_grants_at_once_make_one_row_and_each_its_own_version(admin, school, app):
    for _ in range(5):
        form = UUID(admin.publish())
        grant = partial(grant_access, admin.viewer, form, school.id, app.key, read_allowed=True)

        assert sorted(each.version for each in at_once(*[grant] * 12)) == list(range(1, 13))
        assert Grant.objects.get(form__uuid=form).version == 12


def test_of_racing_grants_and_revocations_the_highest_version_holds(admin, school, app):
    form = admin.publish()
    ok(admin.grant(form, app))
    key = (admin.viewer, UUID(form), school.id, app.key)

    replies = at_once(*[partial(grant_access, *key, read_allowed=True), partial(revoke_access, *key)] * 6)

    assert sorted(each.version for each in replies) == list(range(2, 14))
    assert Grant.objects.get().enabled == max(replies, key=lambda each: each.version).enabled


def test_first_owners_at_once_leave_one(admin, app, other_app):
    form = UUID(admin.publish())

    at_once(*[partial(set_owner, admin.viewer, form, each.key) for each in (app, other_app) * 6])

    previous = [entry.detail["previous"] for entry in AuditEntry.objects.filter(action="access.owner_set")]
    assert Ownership.objects.count() == 1
    assert (len(previous), previous.count("")) == (12, 1)
