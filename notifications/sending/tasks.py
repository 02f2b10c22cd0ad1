"""Starts, stops and wakes the dispatcher. The task queue holds no delivery, so losing it loses none."""

from huey.contrib.djhuey import on_shutdown, on_startup, task

from notifications.sending.dispatcher import dispatcher

on_startup("start_dispatcher")(dispatcher.start)
on_shutdown("stop_dispatcher")(dispatcher.stop)


@task(name="wake_courier", expires=10)  # its name in the queue
def wake_dispatcher() -> None:
    dispatcher.wake()
