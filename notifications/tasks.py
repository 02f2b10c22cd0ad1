from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from notifications.actions.announcements import send_announcements
from notifications.actions.deliveries import prune_deliveries
from notifications.actions.notices import prune_notices
from notifications.actions.requests import repeat_overdue
from notifications.actions.scheduled_reminders import send_due_reminders


@db_periodic_task(crontab())
def remind_at_set_times() -> None:
    send_due_reminders()


@db_periodic_task(crontab())
def announce_opened_forms() -> None:
    send_announcements()


@db_periodic_task(crontab(minute="*/10"))
def repeat_overdue_requests() -> None:
    repeat_overdue()


@db_periodic_task(crontab(minute="17"))
def prune() -> None:
    prune_deliveries()
    prune_notices()
