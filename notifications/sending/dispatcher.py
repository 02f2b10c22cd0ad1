"""The threads of a worker process that send deliveries.

They are separate from the task queue's threads. Each pool gets a few while it has work, so a receiver that
hangs blocks no other receiver and no other background job.
"""

import logging
import time
from collections import defaultdict
from threading import Event, Lock, Thread

from django.conf import settings
from django.db import close_old_connections, connection
from django.db.models import Count

from formcenter.stopping import stopping
from notifications.sending.drain import drain
from notifications.sending.lease import due_streams

logger = logging.getLogger(__name__)

THREADS_PER_POOL = 4
POLL_SECONDS = 1.0
"""How often it polls without a wake-up: for retries, expired leases and lost wake-ups."""
DEBOUNCE_SECONDS = 0.02


class Dispatcher:
    def __init__(self) -> None:
        self._woken, self._starting = Event(), Lock()
        self._dispatcher = Thread(target=self._dispatch, name="dispatcher", daemon=True)
        self._senders: defaultdict[str, list[Thread]] = defaultdict(list)

    def start(self) -> None:
        with self._starting:
            if self._dispatcher.ident is None:
                self._dispatcher.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """Once the process is stopping: wait for the running tries, which then free their streams."""
        self.wake()
        self._dispatcher.join(settings.DELIVERY_TIMEOUT)

    def _dispatch(self) -> None:
        while not stopping.is_set():
            self._woken.clear()
            try:
                close_old_connections()
                for pool, due in due_streams().values_list("pool").annotate(due=Count("*")):
                    self._start_senders(pool, due)
            except Exception:
                logger.exception("Could not look for deliveries")
            time.sleep(DEBOUNCE_SECONDS)  # a burst of wake-ups causes one query
            self._woken.wait(POLL_SECONDS)
        connection.close()
        for senders in self._senders.values():
            for sender in senders:
                sender.join()

    def _start_senders(self, pool: str, due: int) -> None:
        senders = self._senders[pool]
        senders[:] = filter(Thread.is_alive, senders)
        for _ in range(min(due, THREADS_PER_POOL - len(senders))):
            sender = Thread(target=self._send, args=[pool], name=f"dispatcher {pool}", daemon=True)
            sender.start()
            senders.append(sender)

    def _send(self, pool: str) -> None:
        try:
            drain(pool)
        except Exception:
            logger.exception("Sending to %s broke off; it goes on when the lease lapses", pool)
        finally:
            connection.close()


dispatcher = Dispatcher()
