"""Defaults of every API view."""

from collections.abc import Iterable

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import BasePermission
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class DenyAll(BasePermission):
    """A view that sets no permission classes refuses everyone."""

    def has_permission(self, request: Request, view: object) -> bool:
        return False


class FirstRendererNegotiation(DefaultContentNegotiation):
    """Ignores `Accept`: a caller that asks for a workbook must still get its refusal as JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
