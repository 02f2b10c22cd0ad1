import io

import pytest
from django.core.management import CommandError, call_command

from identity.models import Person
from tests.callers import ok
from tests.identity.browsing import PASSWORD, log_in

pytestmark = pytest.mark.django_db(transaction=True)


def create(*arguments, command="create_super_admin"):
    output = io.StringIO()
    call_command(command, *arguments, stdout=output)
    return output.getvalue()


@pytest.mark.parametrize("command", ["create_super_admin", "createsuperuser"])
def test_it_prints_a_random_password_that_must_be_changed(command):
    passwords = [create(login, command=command).split()[-1] for login in ("Root", "other")]

    assert passwords[0] != passwords[1]
    assert log_in("root", passwords[0]).url == "/password"


def test_a_script_gives_a_lasting_password_on_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\r\n"))

    assert PASSWORD not in create("root", "--name", "示例超管", "--password-stdin")

    me = ok(log_in("root", PASSWORD).client.get("/api/form/me"))
    assert (me["name"], me["superAdmin"], me["schId"]) == ("示例超管", True, 0)


@pytest.mark.parametrize("password", ["", "password\n"])
def test_a_weak_password_makes_nobody(monkeypatch, password):
    monkeypatch.setattr("sys.stdin", io.StringIO(password))

    with pytest.raises(CommandError, match="password"):
        create("root", "--password-stdin")
    assert not Person.objects.exists()


def test_it_never_takes_over_an_account(account):
    for arguments in (["wang"], ["root", "--user-id", account.id]):
        with pytest.raises(CommandError, match="已被使用"):
            create(*arguments)
    assert not Person.objects.get().super_admin


def test_with_cas_it_needs_the_user_id(cas):
    with pytest.raises(CommandError, match="用户 ID"):
        create("root")

    create("root", "--user-id", "42")

    assert Person.objects.values_list("id", "super_admin", "password").get() == (42, True, "")


def test_with_userbase_the_platform_says_who_is_one(userbase):
    with pytest.raises(CommandError, match="平台"):
        create("root", "--user-id", "42")
