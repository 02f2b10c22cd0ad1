"""A download of first passwords can be repeated."""

import pytest
from django.utils import timezone

from identity.actions.people import reset_passwords
from identity.models import AuditEntry, MembershipRole, Person
from identity.models.roles import Role
from imports.models import Import
from tests.callers import at_once, refusal
from tests.factories import MembershipFactory
from tests.identity.browsing import log_in
from tests.imports.sheets import imported, opened


@pytest.fixture
def download(admin):
    job = imported(admin, "people", "学号,姓名\n1,甲\n2,乙\n3,丙\n4,丁\n")
    return lambda: admin.post(f"admin/imports/{job['id']}/passwords")


def passwords(reply):
    _header, *rows = opened(reply).active.values
    return {name: password for _number, name, _login_name, password, *_place in rows}


def hashes():
    return dict(Person.objects.values_list("name", "password"))


def test_a_repeat_gives_the_same_ones_changes_nothing_and_is_logged(download, school):
    before = hashes()
    download()  # cut off
    first = passwords(download())

    assert (passwords(download()), hashes(), len(set(first.values()))) == (first, before, 4)
    assert log_in(f"1@{school.id}", first["甲"]).status_code == 302
    shown = AuditEntry.objects.filter(action="people.passwords_shown")
    assert [len(entry.detail["people"]) for entry in shown] == [4, 4, 4]
    assert first["甲"] not in str([*Import.objects.values(), *AuditEntry.objects.values()])


def test_it_leaves_out_those_changed_reset_or_no_longer_hers_to_manage(admin, download, other_school):
    first, people = passwords(download()), {person.name: person for person in Person.objects.all()}
    people["甲"].set_password("her own choice")
    people["甲"].must_change_password = False
    people["甲"].save()
    reset_passwords(admin.viewer, [people["乙"].id])
    MembershipFactory(school=other_school, person=people["丙"], roles=[Role.STUDENT])
    before = hashes()

    assert (passwords(download()), hashes()) == ({"丁": first["丁"]}, before)
    reset_passwords(admin.viewer, [people["丁"].id])
    assert refusal(download())[2] == "no_passwords"


def test_it_ends_with_the_import_and_with_the_right(admin, download):
    roles = MembershipRole.objects.filter(membership__person=admin.id)
    roles.update(role=Role.TEACHER)
    assert refusal(download())[0] == 404
    roles.update(role=Role.SCHOOL_ADMIN)
    assert passwords(download())

    Import.objects.update(expires_at=timezone.now())
    assert refusal(download())[0] == 404


def test_the_database_gives_none_without_the_secret_key(download, settings):
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "another key"

    assert refusal(download())[2] == "no_passwords"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("of_first_release", [False, True])
def test_two_downloads_at_once_agree(download, of_first_release):
    if of_first_release:
        Import.objects.update(password_seed="")

    one, other = map(passwords, at_once(download, download))

    assert (one, len(one)) == (other, 4)
    assert Person.objects.get(name="甲").check_password(one["甲"])


def test_the_sheet_goes_by_class_with_each_parent_after_their_child_and_staff_last(admin):
    sheet = (
        "编号,姓名,身份,班级,家长姓名,家长电话\n0,师,教师,一(2)班,,\n1,甲,学生,一(10)班,甲丙父,P1\n"
        "10,乙,学生,一(2)班,师,0\n9,丙,学生,一(2)班,甲丙父,P1\n4,丁,学生,,,\n"
    )
    job = imported(admin, "people", sheet)

    _header, *rows = opened(admin.post(f"admin/imports/{job['id']}/passwords")).active.values

    assert [(row[1], *row[4:]) for row in rows] == [
        ("丙", "一(2)班", None),
        ("甲丙父", "一(2)班", "丙, 甲"),
        ("乙", "一(2)班", None),
        ("甲", "一(10)班", None),
        ("丁", None, None),
        ("师", "一(2)班", "乙"),
    ]
