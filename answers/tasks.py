import logging
from collections import deque
from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task

from answers.actions import files
from answers.actions.drafts import sweep_drafts
from answers.actions.form_files import sweep_form_files
from answers.models import Ledger
from answers.storage import backfill
from answers.storage.ledger import clear_anonymous_request_keys, release_held
from answers.storage.lookup import all_ledgers
from answers.storage.rerouting import has_more_waiting, reroute
from formcenter.stopping import until_stopping
from forms_app.models import Form

logger = logging.getLogger(__name__)

BACKFILL_AT_ONCE = 5000
REROUTE_AT_ONCE = 1000


def index_new_version(form: Form, **signal: Any) -> None:
    behind = list(backfill.ledgers_behind().filter(form=form))
    if sum(map(backfill.answers_waiting, behind)) <= BACKFILL_AT_ONCE:
        _catch_up(behind, hand_over=False)
    else:
        backfill_form(form.id)


def _catch_up(ledgers: list[Ledger], hand_over: bool = True) -> None:
    for ledger in ledgers:
        deque(until_stopping(backfill.backfill(ledger, hand_over)), maxlen=0)


@db_task()
def backfill_form(form_id: int) -> None:
    _catch_up(list(backfill.ledgers_behind().filter(form=form_id)))


@db_periodic_task(crontab())
def backfill_what_was_missed() -> None:
    _catch_up(list(backfill.ledgers_behind()))
    backfill.advance_tallies()


@db_periodic_task(crontab())
def release_held_answers() -> None:
    """Reading the answers releases them too, but apps that wait for a webhook read nothing."""
    for ledger in until_stopping(all_ledgers().filter(held__gt=0)):
        try:
            release_held(ledger)
        except Exception:  # one form's failure must not delay the other forms' answers
            logger.exception("Could not release form %s in school %d", ledger.form.uuid.hex, ledger.school_id)


def follow_people(school_id: int, **signal: Any) -> None:
    _follow(all_ledgers().filter(school_id=school_id))


def follow_form(form: Form, **signal: Any) -> None:
    _follow(all_ledgers().filter(form=form))


def _follow(ledgers: QuerySet[Ledger]) -> None:
    """Whoever made the change waits for this, so a long queue is left to the worker."""
    # By its form too, since a ledger's first request may not be committed yet.
    for ledger in ledgers.filter(Q(has_steps=True) | Q(form__settings__contains='"steps"')):
        if has_more_waiting(ledger, than=REROUTE_AT_ONCE):
            reroute_ledger(ledger.id)
        else:
            _reroute([ledger])


@db_task()
def reroute_ledger(ledger_id: int) -> None:
    _reroute(all_ledgers().filter(id=ledger_id))


@db_periodic_task(crontab(minute="*/5"))
def reroute_what_was_missed() -> None:
    """A process may have stopped between a change of people and the requests' following it."""
    _reroute(all_ledgers().filter(has_steps=True))


def _reroute(ledgers: Iterable[Ledger]) -> None:
    for ledger in ledgers:
        deque(until_stopping(reroute(ledger)), maxlen=0)


@db_periodic_task(crontab(minute="17", hour="19"))
def sweep() -> None:
    files.sweep_unattached()
    sweep_drafts()
    clear_anonymous_request_keys()
    sweep_form_files()


@db_periodic_task(crontab(minute="23"))
def sweep_visitors_uploads() -> None:
    files.sweep_visitors_uploads()
