"""Finds what an app asks for, if it may read it. A refusal repeats the app's id or code, and no more."""

import logging
from uuid import UUID

from django.utils.translation import gettext as _

from access.decisions import require_read
from answers.models.items import Item
from answers.selectors.answers import ScopedAnswers
from answers.selectors.detail import locate_answer
from formcenter.errors import NotFound
from forms_app.permissions import Permit
from forms_app.selectors.forms import FormNotFound, form_by_code
from identity.selectors.registered_apps import SignedCaller

logger = logging.getLogger(__name__)


def permit_by_code(caller: SignedCaller, school_id: int, code: str, app_code: str) -> Permit:
    """Finds the form as filling does. It never falls back to a platform form with the same code."""
    try:
        return require_read(caller, school_id, form_by_code(school_id, code, app_code).uuid)
    except FormNotFound:
        logger.warning("App %s gets no form by %r/%r in school %d", caller.app_key, app_code, code, school_id)
        raise FormNotFound(code) from None


def readable_answer(caller: SignedCaller, school_id: int, answer_id: UUID) -> Item:
    location = locate_answer(answer_id)
    if location is None:
        raise _refusal(caller, school_id, answer_id, "answer_missing")
    if location.school_id != school_id:
        raise _refusal(caller, school_id, answer_id, "other_school")
    try:
        return ScopedAnswers.for_app(require_read(caller, school_id, location.form_uuid)).get(answer_id)
    except NotFound as refusal:
        raise _refusal(caller, school_id, answer_id, refusal.reason) from None


def _refusal(caller: SignedCaller, school_id: int, answer_id: UUID, reason: str) -> NotFound:
    logger.warning(
        "App %s may not read answer %s in school %d: %s", caller.app_key, answer_id.hex, school_id, reason
    )
    return NotFound("answer_not_found", _("Answer not found: %(name)s") % {"name": answer_id.hex})
