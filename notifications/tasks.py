from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from notifications.actions.deliveries import prune_deliveries
from notifications.actions.scheduled_reminders import hold_due_rounds
from notifications.reminders.anonymity import forget_anonymous_reminders


@db_periodic_task(crontab())
def remind_at_set_times() -> None:
    hold_due_rounds()


@db_periodic_task(crontab(minute="17"))
def prune() -> None:
    prune_deliveries()
    forget_anonymous_reminders()
