"""Share turns out when many come at once.

A turn is thousands of small array operations, so threads that run several in one interpreter finish fewer than one
thread would. Each process therefore plays one at a time, and more processes start when turns queue.
"""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")

CROWD = 4  # turns that must be waiting before other processes are worth their memory
STALL_SECONDS = 0.3  # when no turn has begun for this long, a slow one is in the way, and the next runs beside it


class Gone(Exception):
    """The process that had a job has died, before or after finishing it."""


class Crew(Generic[Job, Done]):
    """`hire` starts the other processes, and yields each when it is ready. A job must be safe to do twice."""

    def __init__(self, own: Callable[[Job], Done], hire: Callable[[], Iterable[Callable[[Job], Done]]]) -> None:
        self._own, self._hire = own, hire
        self._free: queue.Queue[Callable[[Job], Done]] = queue.Queue()
        self._free.put(own)
        self._lock, self._waiting, self._hired, self._begun = threading.Lock(), 0, False, time.monotonic()

    def __call__(self, job: Job) -> Done:
        if (member := self._wait()) is None:
            return self._own(job)
        try:
            return member(job)
        except Gone:
            logging.getLogger(__name__).error("A worker process died; the others carry on")
            member = None
            return self._own(job)
        finally:
            if member:
                self._free.put(member)

    def _wait(self) -> Callable[[Job], Done] | None:
        with self._lock:
            self._waiting += 1
            if self._waiting >= CROWD and not self._hired:
                self._hired = True
                threading.Thread(target=lambda: [*map(self._free.put, self._hire())], name="hire", daemon=True).start()
        while True:
            try:
                member = self._free.get(timeout=STALL_SECONDS)
            except queue.Empty:
                member = None
            with self._lock:
                if member or time.monotonic() - self._begun > STALL_SECONDS:
                    self._waiting, self._begun = self._waiting - 1, time.monotonic()
                    return member
