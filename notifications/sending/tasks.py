"""How the task queue drives the courier. It carries no delivery, so losing it loses none."""

from huey.contrib.djhuey import on_shutdown, on_startup, task

from notifications.sending.dispatcher import courier

on_startup("start_courier")(courier.start)
on_shutdown("stop_courier")(courier.stop)


@task(expires=10)
def wake_courier() -> None:
    courier.wake()
