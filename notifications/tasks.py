from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from notifications.actions.deliveries import prune_deliveries
from notifications.actions.scheduled_reminders import send_due_reminders
from notifications.reminders.anonymity import prune_anonymous_reminders


@db_periodic_task(crontab())
def remind_at_set_times() -> None:
    send_due_reminders()


@db_periodic_task(crontab(minute="17"))
def prune() -> None:
    prune_deliveries()
    prune_anonymous_reminders()
