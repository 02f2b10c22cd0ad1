import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from identity.models import Membership, Person
from identity.models.roles import Module, Role
from tests.callers import ok, refusal
from tests.factories import MembershipFactory
from tests.identity.browsing import SCRIPT, text

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("headers", [{}, {"Sec-Fetch-Mode": "navigate"}])
def test_a_browser_with_no_login_is_sent_towards_it(client, headers):
    assert client.get("/api/form/me?a=1", headers=headers).url == "/login?next=/api/form/me%3Fa%3D1"
    assert client.post("/api/form/me/school", headers=headers).url == "/login"


@pytest.mark.parametrize("headers", [SCRIPT, {"Sec-Fetch-Mode": "cors"}])
def test_a_script_gets_a_login_url_that_leads_back_to_its_page(client, headers):
    reply = client.get("/api/form/me", headers=headers | {"Referer": "http://testserver/f/trip?a=1"})

    assert refusal(reply) == (401, 4, "login_required")
    assert reply.json()["loginUrl"] == "/login?next=/f/trip%3Fa%3D1"


@pytest.mark.parametrize(
    "foreign",
    [
        "https://elsewhere.example/",
        "//elsewhere.example",
        "///elsewhere.example",
        "/\\elsewhere.example",
        "/\t/elsewhere.example",
        "http://testserver//elsewhere.example",
        "http://testserver@elsewhere.example/",
        "javascript:alert(1)",
        "http://[",
        "/" + "a" * 20_000,
    ],
    ids=lambda url: url[:40],
)
def test_next_never_leaves_the_site(student, foreign):
    assert student.client.get("/login", {"next": foreign}).url == "/"


def test_the_django_admins_login_is_ours(client):
    assert client.get("/admin/identity/membership/").url == "/login?next=/admin/identity/membership/"
    assert client.get("/admin/login/?next=/admin/").url == "/login?next=/admin/"


def test_the_console_refuses_a_pupil_rather_than_send_them_round(student):
    page = student.client.get("/admin/identity/membership/")

    assert page.status_code == 403
    assert "管理后台" in text(page)


def test_me_sets_the_csrf_cookie_that_writes_need(student):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(student.person)
    token = strict.get("/api/form/me").cookies["csrftoken"].value

    def switch(**headers):
        return strict.post(
            "/api/form/me/school", {"schId": student.school_id}, "application/json", headers=headers
        )

    assert refusal(switch()) == (403, 3, "csrf_failed")
    assert ok(switch(**{"X-CSRFToken": token}))["schId"] == student.school_id


def test_roles_and_rights_count_only_in_their_school(admin, other_school):
    MembershipFactory(person=admin.person, school=other_school, roles=[Role.PARENT])
    assert ok(admin.get("me"))["modules"] == Module.values

    ok(admin.post("me/school", schId=other_school.id))

    me = ok(admin.get("me"))
    assert (me["schId"], me["roleIds"], me["modules"], me["canManage"]) == (other_school.id, [4], [], False)


def test_only_the_super_admin_switches_to_a_school_that_is_not_theirs(admin, super_admin, other_school):
    for school_id in (other_school.id, 0):
        assert refusal(admin.post("me/school", schId=school_id)) == (403, 3, "school_forbidden")
        assert ok(super_admin.post("me/school", schId=school_id))["schId"] == school_id
    assert refusal(super_admin.post("me/school", schId=10**9)) == (403, 3, "school_forbidden")


def test_being_disabled_or_leaving_holds_from_the_next_request(student, teacher):
    Person.objects.filter(id=student.id).update(is_active=False)
    Membership.objects.filter(person=teacher.id).delete()

    assert refusal(student.get("me")) == refusal(teacher.get("me")) == (401, 4, "login_required")


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.all().delete(),
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: Session.objects.update(session_data="not signed"),
        lambda: Person.objects.update(password="another"),
        lambda: Person.objects.update(is_active=False),
        lambda: Membership.objects.all().delete(),
    ],
    ids=["logged out", "expired", "spoiled", "new password", "disabled", "left"],
)
def test_a_login_that_is_in_use_ends_at_the_next_request(student, end):
    for _ in range(2):
        ok(student.get("me"))

    end()

    assert refusal(student.client.get("/api/form/me", headers=SCRIPT)) == (401, 4, "login_required")


def test_the_stored_session_says_who_is_logged_in(student, teacher):
    assert ok(student.get("me")) == ok(student.get("me")) != ok(teacher.get("me"))

    Session.objects.update(
        session_data=Session.objects.get(pk=teacher.client.session.session_key).session_data
    )

    assert ok(student.get("me")) == ok(student.get("me")) == ok(teacher.get("me"))
