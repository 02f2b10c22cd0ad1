from typing import Any

from rest_framework import authentication, exceptions
from rest_framework.request import Request

from formcenter.views import csrf_refusal
from identity.api.session import viewer_of
from identity.auth.signatures import caller_of
from identity.permissions import Viewer
from identity.selectors.registered_apps import SignedCaller


class SessionAuthentication(authentication.SessionAuthentication):
    """A login made by CAS or by password. `request.auth` is the viewer."""

    def authenticate(self, request: Request) -> tuple[Any, Viewer]:
        viewer = viewer_of(request._request)
        try:
            # Given DRF's request, the check would parse the body before any right is checked.
            self.enforce_csrf(request._request)  # type: ignore[arg-type]
        except exceptions.PermissionDenied:
            raise csrf_refusal() from None
        return request._request.user, viewer


class SignatureAuthentication(authentication.BaseAuthentication):
    """An app's signature; a login cookie is ignored. `request.auth` is the caller."""

    def authenticate(self, request: Request) -> tuple[SignedCaller, SignedCaller]:
        caller = caller_of(request._request)
        return caller, caller
