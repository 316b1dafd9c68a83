"""Take letters from the inbox and have them answered, on threads that acknowledging never waits for."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bot.slack.api import Unavailable
from bot.slack.inbox import LEASE_SECONDS, Inbox, Taken

WORKERS = 12  # most of them wait for Slack
POLL_SECONDS = 0.25  # for letters that come due, or that another replica took in
PRUNE_SECONDS = 3_600
LONGEST_PAUSE = 60
APOLOGY = "Sorry, that failed. Please try again; the log has the cause."

_log = logging.getLogger(__name__)


class Courier:
    def __init__(self, inbox: Inbox, answer: Callable[[Taken], None]) -> None:
        self._inbox, self._answer = inbox, answer
        self._held: set[str] = set()
        self._lock, self._bell, self._stopping = threading.Lock(), threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="courier")

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._bell.set()

    def stop(self) -> None:
        """Finish the letters in hand. The others wait in the inbox for the next start."""
        self._stopping.set()
        self.wake()
        self._thread.join()

    def _run(self) -> None:
        renewed = pruned = 0.0
        with ThreadPoolExecutor(WORKERS, "answer") as workers:
            while self._held or not self._stopping.is_set():
                self._bell.clear()
                try:
                    if time.monotonic() - renewed > LEASE_SECONDS / 3 and self._held:
                        with self._lock:
                            self._inbox.put_off(self._held)
                        renewed = time.monotonic()
                    if time.monotonic() - pruned > PRUNE_SECONDS:
                        self._inbox.prune()
                        pruned = time.monotonic()
                    room = 0 if self._stopping.is_set() else WORKERS - len(self._held)
                    for taken in self._inbox.take(room, set(self._held)) if room else ():
                        with self._lock:
                            self._held.add(taken.key)
                        workers.submit(self._work, taken)
                except Exception:
                    _log.exception("The inbox cannot be read")
                    time.sleep(1)
                self._bell.wait(POLL_SECONDS)

    def _work(self, taken: Taken) -> None:
        try:
            try:
                pause = self._attempt(taken)
            finally:
                with self._lock:  # from here no renewal can overwrite the pause
                    self._held.discard(taken.key)
            if pause is None:
                self._inbox.close(taken.key)
            else:
                self._inbox.put_off([taken.key], pause)
        except Exception:
            _log.exception("The inbox cannot be written")  # the lease runs out, and the letter is taken again
        self.wake()

    def _attempt(self, taken: Taken) -> float | None:
        """How long to wait before the next one, if there is to be one."""
        try:
            self._answer(taken)
        except Unavailable as error:
            _log.warning("A reply must wait: %s", error)
            return error.seconds or min(2.0 ** min(taken.attempts - 2, 10), LONGEST_PAUSE)
        except Exception:
            _log.exception("A message could not be answered")
            if not taken.letter.notice:
                self._inbox.amend(taken.key, replace(taken.letter, notice=APOLOGY))
                return 0
        return None
