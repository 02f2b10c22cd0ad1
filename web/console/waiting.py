"""The count of requests in the sidebar. A page asks for it again when it may have changed."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from identity.api.session import viewer_of
from identity.permissions import Viewer
from notifications.selectors.inbox import waiting_by_school


def waiting_count(viewer: Viewer) -> int:
    """With those in one's other schools, to which the to-do list leads on."""
    waiting = waiting_by_school(viewer)
    return sum(waiting.get(each, 0) for each in {viewer.school_id, *viewer.profile.schools})


@require_safe
def waiting(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"waiting": waiting_count(viewer_of(request))})
