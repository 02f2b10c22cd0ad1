"""The person behind a request's login cookie."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from formcenter.errors import Forbidden, Unauthorized
from identity.auth import rate_limits
from identity.auth.redirects import local_path, with_next
from identity.directory import is_built_in
from identity.models import Person, School
from identity.models.roles import PLATFORM
from identity.permissions import Viewer, viewer_for
from identity.selectors.login_modes import uses_passwords

SCHOOL_KEY = "school"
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


def from_script(request: HttpRequest) -> bool:
    return (
        request.headers.get("X-Requested-With") == "XMLHttpRequest"
        or request.headers.get("Sec-Fetch-Mode", "navigate") != "navigate"
    )


def viewer_of(request: HttpRequest) -> Viewer:
    """For API views, pages and the console alike. Raises LoginRequired, which middleware answers."""
    person, viewer = login_of(request)
    if person.must_change_password and uses_passwords():
        raise PasswordChangeRequired(request)
    return viewer


def login_of(request: HttpRequest) -> tuple[Person, Viewer]:
    """Also accepts a login that must still change its password. Only for the pages that do so."""
    person = request.user
    if not isinstance(person, Person):
        raise LoginRequired(request)
    if "viewer" not in vars(request):
        rate_limits.people.consume(person.id)
        vars(request)["viewer"] = viewer_for(person.id, request.session.get(SCHOOL_KEY))
    if vars(request)["viewer"] is None:
        raise LoginRequired(request)
    return person, vars(request)["viewer"]


def switch_school(request: HttpRequest, school_id: int) -> Viewer:
    profile = viewer_of(request).profile
    if not (school_id in profile.schools or (profile.super_admin and _may_exist(school_id))):
        raise Forbidden("school_forbidden", _("This is not one of your schools."))
    request.session[SCHOOL_KEY] = school_id
    viewer = vars(request)["viewer"] = Viewer(profile, school_id)
    return viewer


def _may_exist(school_id: int) -> bool:
    """The mirror lacks a school until one of its people has logged in."""
    return school_id == PLATFORM or not is_built_in() or School.objects.filter(id=school_id).exists()
