from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task

from imports.jobs.files import sweep_expired
from imports.jobs.runner import run_waiting


@db_task()
def run_imports() -> None:
    run_waiting()


@db_periodic_task(crontab())
def sweep_imports() -> None:
    run_imports()  # any that the queue lost, or whose worker died
    sweep_expired()
