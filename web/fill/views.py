"""The pages for people who fill forms. Each only loads a script, which calls the API."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from forms_app.permissions import may_open_console
from identity.api.session import viewer_of
from identity.selectors.login_modes import uses_passwords


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, "home")


@require_safe
def fill_by_code(request: HttpRequest, code: str) -> HttpResponse:
    return _page(request, "fill", form={"code": code, "appCode": request.GET.get("appCode")})


@require_safe
def fill_by_uuid(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return _page(request, "fill", form={"formUuid": uuid.hex})


@require_safe
def sent_answer(request: HttpRequest, uuid: UUID) -> HttpResponse:
    return _page(request, "my_answer", answerId=uuid.hex)


def _page(request: HttpRequest, script: str, **page_data: Any) -> HttpResponse:
    viewer = viewer_of(request)
    schools = viewer.profile.schools
    me = {
        "userId": viewer.user_id,
        "name": viewer.profile.name,
        "schId": viewer.school_id,
        "otherSchools": [{"id": key, "name": schools[key]} for key in schools if key != viewer.school_id],
    }
    context = {
        "script": f"web/fill/{script}.js",
        "page_data": {"me": me, **page_data},
        "school_name": schools.get(viewer.school_id, ""),
        "has_console": may_open_console(viewer),
        "has_password": uses_passwords(),
    }
    return render(request, "web/fill/page.html", context)
