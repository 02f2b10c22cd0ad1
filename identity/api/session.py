"""The person behind a request's login cookie."""

from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.middleware import get_user
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from django.utils.translation import gettext as _

from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.errors import Forbidden, Unauthorized
from identity.auth import rate_limits
from identity.auth.lifetime import set_lifetime
from identity.auth.redirects import local_path, next_path, with_next
from identity.directory import directory, is_built_in
from identity.models import Person, School
from identity.models.roles import PLATFORM
from identity.permissions import Viewer, confined_viewer, viewer_for
from identity.selectors.login_modes import uses_passwords
from identity.signals import one_school_login_used

SCHOOL_KEY = "school"
VOUCHER_KEY = "voucher"
PASSWORD_URL = "/password"


class LoginRequired(Unauthorized):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__("login_required", _("Please log in."))
        self.login_url = self.url_of(settings.LOGIN_URL, request)

    def details(self) -> dict[str, object]:
        return {"loginUrl": self.login_url}

    @staticmethod
    def url_of(page: str, request: HttpRequest) -> str:
        """The page's URL with `?next=`. A script's call or a POST cannot be reopened, so it uses Referer."""
        is_link = request.method == "GET" and not from_script(request)
        origin = request.get_full_path() if is_link else request.headers.get("Referer", "")
        return with_next(page, local_path(request, origin))


class PasswordChangeRequired(LoginRequired):
    """A login with a first password is not finished until that is changed."""

    def __init__(self, request: HttpRequest) -> None:
        Unauthorized.__init__(self, "password_change_required", _("Choose a password of your own first."))
        self.login_url = self.url_of(PASSWORD_URL, request)


def onward(request: HttpRequest, by_way_of: str | None = None) -> str:
    """Where the request's `next` leads, which is always on this site; or a page that goes there after."""
    return with_next(by_way_of, next_path(request)) if by_way_of else next_path(request)


def from_script(request: HttpRequest) -> bool:
    return (
        request.headers.get("X-Requested-With") == "XMLHttpRequest"
        or request.headers.get("Sec-Fetch-Mode", "navigate") != "navigate"
    )


def viewer_of(request: HttpRequest) -> Viewer:
    """For API views, pages and the console alike. Raises LoginRequired, which middleware answers."""
    person, viewer = login_of(request)
    if person.must_change_password and uses_passwords() and not viewer.is_confined:
        raise PasswordChangeRequired(request)
    return viewer


def login_of(request: HttpRequest) -> tuple[Person, Viewer]:
    """Also accepts a login that must still change its password. Only for the pages that do so."""
    if isinstance(vars(request)["user"], SimpleLazyObject):  # each use of it costs some twenty calls
        request.user = get_user(request)
    person = request.user
    if not isinstance(person, Person):
        raise LoginRequired(request)
    if "viewer" not in vars(request):
        rate_limits.people.consume(person.id)
        vars(request)["viewer"] = _viewer(request, person)
    if vars(request)["viewer"] is None:
        raise LoginRequired(request)
    return person, vars(request)["viewer"]


def _viewer(request: HttpRequest, person: Person) -> Viewer | None:
    if (school_id := confined_to(request)) is None:
        return viewer_for(person.id, request.session.get(SCHOOL_KEY))
    if (profile := directory().profile(person.id)) and uses_passwords():
        replies = one_school_login_used.send(None, voucher=request.session[VOUCHER_KEY], profile=profile)
        if any(stands for _receiver, stands in replies) and (viewer := confined_viewer(profile, school_id)):
            return viewer
    end_confined_login(request)  # or the login page would send them straight back
    return None


@retried_on_deadlock
@writing()
def log_in_to_one_school(request: HttpRequest, person: Person, school_id: int, voucher: str) -> None:
    """Without a password. `one_school_login_used` asks about the `voucher` at each request."""
    request.session.flush()
    auth.login(request, person)
    request.session.update({SCHOOL_KEY: school_id, VOUCHER_KEY: voucher})
    set_lifetime(request, remember=False)
    request.session.save()


def confined_to(request: HttpRequest) -> int | None:
    """The school, if the login is for one school only."""
    return request.session[SCHOOL_KEY] if VOUCHER_KEY in request.session else None


def end_confined_login(request: HttpRequest) -> None:
    if confined_to(request) is not None:
        with writing():
            auth.logout(request)


@receiver(user_logged_in)
def _lift_confinement(request: HttpRequest, **signal: Any) -> None:
    """Django keeps the session and its key when the same person logs in again."""
    if request.session.pop(VOUCHER_KEY, None):
        request.session.cycle_key()


def switch_school(request: HttpRequest, school_id: int) -> Viewer:
    before = viewer_of(request)
    profile = before.profile
    if not (school_id in profile.schools or (profile.super_admin and _may_exist(school_id))):
        raise Forbidden("school_forbidden", _("This is not one of your schools."))
    request.session[SCHOOL_KEY] = school_id
    viewer = vars(request)["viewer"] = Viewer(profile, school_id, is_confined=before.is_confined)
    return viewer


def _may_exist(school_id: int) -> bool:
    """The mirror lacks a school until one of its people has logged in."""
    return school_id == PLATFORM or not is_built_in() or School.objects.filter(id=school_id).exists()
