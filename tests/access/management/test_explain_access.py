from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.callers import ok


def explained(form, app_key, school):
    call_command("explain_access", form, app_key, str(school.id), stdout=(out := StringIO()))
    lines = [line.split() for line in out.getvalue().splitlines()]
    return {step: verdict if verdict == "yes" else why[0].rstrip(":") for step, verdict, *why in lines}


def test_it_follows_a_form_through_each_true_reason(admin, school, other_school, app):
    form = admin.publish()

    def verdicts(school=school, form=form):
        found = explained(form, app.key, school)
        return found["read"], found["subscribe"]

    assert verdicts(form="0" * 32) == ("form_missing", "form_missing")
    assert verdicts() == ("no_grant", "no_grant")
    ok(admin.grant(form, app))
    assert verdicts() == ("yes", "not_in_grant")
    assert verdicts(other_school) == ("other_school", "other_school")
    ok(admin.grant(form, app, read=False, subscribe=True))
    assert verdicts() == ("not_in_grant", "yes")
    ok(admin.revoke(form, app))
    assert verdicts() == ("grant_revoked", "grant_revoked")
    ok(admin.call("DELETE", f"admin/forms/{form}"))
    assert verdicts() == ("form_deleted", "form_deleted")


def test_it_tells_of_a_disabled_form(admin, school, app):
    form = admin.publish()
    ok(admin.grant(form, app))
    assert explained(form, app.key, school)["schema"] == "yes"

    ok(admin.post(f"admin/forms/{form}/disable"))

    assert explained(form, app.key, school)["schema"] == "disabled"


def test_it_tells_a_missing_secret_from_an_unregistered_app(admin, school):
    form = admin.publish()
    with_secret, without = explained(form, "unregistered", school), explained(form, "stranger", school)

    assert (with_secret["sign"], with_secret["directory"]) == ("yes", "app_unconfirmed")
    assert without["sign"] == "no_secret"


@pytest.mark.parametrize(("form", "school"), [("leave", "1"), ("0" * 32, "0"), ("0" * 32, "9" * 30)])
def test_bad_arguments_are_refused(form, school):
    with pytest.raises(CommandError, match="invalid"):
        call_command("explain_access", form, "svc-hall", school)
