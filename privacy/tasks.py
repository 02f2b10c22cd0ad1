from huey import crontab
from huey.contrib.djhuey import db_periodic_task

from formcenter.stopping import stopping
from privacy.actions.leftover_copies import compact
from privacy.actions.retention import erase_expired


@db_periodic_task(crontab(hour="18", minute="47"))  # in UTC: the small hours in China
def sweep_expired() -> None:
    erase_expired()
    if not stopping.is_set():
        compact()
