from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from formcenter.api.envelope import RefusalResponse
from formcenter.db.transactions import writing
from formcenter.errors import NotFound, TooFast, Unavailable
from identity.api.session import PASSWORD_URL, login_of
from identity.auth import cas, login_lockout
from identity.auth.redirects import next_path, with_next
from identity.login.forms import LoginForm, PasswordForm
from identity.models import Person
from identity.models.roles import platform_id
from identity.permissions import viewer_for
from identity.selectors.login_modes import uses_cas, uses_passwords

page = require_http_methods(["GET", "HEAD", "POST"])


@page
@csrf_exempt  # CAS posts its single logout here; the password form is protected below
def login(request: HttpRequest) -> HttpResponse:
    if uses_cas():
        return _cas_login(request)
    if uses_passwords():
        return _password_login(request)
    raise Unavailable("no_login", _("Logging in is not set up: this directory needs CAS_SERVER_URL."))


@page
def logout(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "identity/logout.html")
    with writing():
        auth.logout(request)
    return HttpResponseRedirect(cas.logout_url(request) if uses_cas() else settings.LOGIN_URL)


@page
def change_password(request: HttpRequest) -> HttpResponse:
    person, _viewer = login_of(request)
    if not uses_passwords():
        raise NotFound("no_password", _("Your password is kept by the platform. Change it there."))
    form = PasswordForm(request, person)
    if not form.is_valid():
        return render(
            request, "identity/password.html", {"form": form, "forced": person.must_change_password}
        )
    person.set_password(form.cleaned_data["new_password"])
    person.must_change_password = False
    with writing():
        person.save(update_fields=["password", "must_change_password"])
        auth.update_session_auth_hash(request, person)  # their other logins end
    return HttpResponseRedirect(next_path(request))


@csrf_protect
def _password_login(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        if _is_logged_in(request):
            return HttpResponseRedirect(next_path(request))
        return render(request, "identity/login.html", {"form": LoginForm()})
    form = LoginForm(request.POST)
    try:
        person = form.person(request)
    except TooFast as refusal:
        form.add_error(None, refusal.message)
        return RefusalResponse(refusal, render_to_string("identity/login.html", {"form": form}, request))
    if person is None:
        return render(request, "identity/login.html", {"form": form})
    if viewer_for(person.id) is None:
        return _no_access(request, settings.LOGIN_URL)
    with writing():
        auth.login(request, person)
    next_url = (
        with_next(PASSWORD_URL, next_path(request)) if person.must_change_password else next_path(request)
    )
    response = HttpResponseRedirect(next_url)
    login_lockout.mark_browser(request, response, person.get_username())
    return response


def _cas_login(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        cas.end_logins(request.POST.get("logoutRequest", ""))
        return HttpResponse("ok", content_type="text/plain")
    ticket = request.GET.get("ticket", "")
    cas_user = cas.verify_ticket(request, ticket) if ticket else None
    if cas_user is None:
        return _without_good_ticket(request, refused=bool(ticket))
    user_id = platform_id(cas_user)
    if user_id is None or viewer_for(user_id) is None:
        with writing():
            auth.logout(request)  # whoever was here before has left this browser
        return _no_access(request, cas.logout_url(request))
    with writing():
        auth.login(request, Person.objects.get(id=user_id))
        cas.remember_ticket(request, ticket)
    return HttpResponseRedirect(next_path(request))


def _without_good_ticket(request: HttpRequest, refused: bool) -> HttpResponse:
    if _is_logged_in(request):
        return HttpResponseRedirect(next_path(request))
    if not refused:
        return HttpResponseRedirect(cas.login_url(request))
    # Show a page, since redirecting back to CAS could loop forever.
    message = _("The login could not be confirmed. It may have taken too long.")
    return _stop(request, message, _("Log in again"), with_next(settings.LOGIN_URL, next_path(request)))


def _is_logged_in(request: HttpRequest) -> bool:
    return isinstance(request.user, Person) and viewer_for(request.user.id) is not None


def _no_access(request: HttpRequest, next_url: str) -> HttpResponse:
    message = _("Your account is disabled or belongs to no school here. Ask your school's admin.")
    return _stop(request, message, _("Log in as someone else"), next_url)


def _stop(request: HttpRequest, message: str, label: str, url: str) -> HttpResponse:
    context = {"message": message, "label": label, "url": url}
    return render(request, "identity/stopped.html", context, status=403)
