"""Take letters from the inbox and have them answered, on threads that acknowledging never waits for."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from bot.outages import store_away
from bot.slack.api import Unavailable
from bot.slack.inbox import LEASE_SECONDS, Inbox, Taken
from bot.slack.lobby import Lobby

WORKERS = 12  # most of them wait for Slack
POLL_SECONDS = 0.25  # for letters that come due, or that another replica took in
PRUNE_SECONDS = 3_600
LONGEST_PAUSE = 60
AWAY_SECONDS = 2  # between attempts while a store is away
# Leases run out while the database is away. Their holders get this long to renew them, or record their replies.
GRACE_SECONDS = 3
APOLOGY = "Sorry, that failed. Please try again; the log has the cause."

_log = logging.getLogger(__name__)


class Courier:
    def __init__(self, inbox: Inbox, lobby: Lobby, answer: Callable[[Taken], None]) -> None:
        self._inbox, self._lobby, self._answer = inbox, lobby, answer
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
        renewed = pruned = failed = 0.0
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
                    self._lobby.drain()
                    if resting := time.monotonic() < failed + GRACE_SECONDS:
                        self._inbox.waiting()  # fails for as long as the database is away
                    room = 0 if resting or self._stopping.is_set() else WORKERS - len(self._held)
                    for taken in self._inbox.take(room, set(self._held)) if room else ():
                        with self._lock:
                            self._held.add(taken.key)
                        workers.submit(self._work, taken)
                except Exception:
                    _log.exception("The inbox cannot be read")
                    time.sleep(0.5)
                    failed = time.monotonic()
                self._bell.wait(POLL_SECONDS)

    def _work(self, taken: Taken) -> None:
        try:
            try:
                if (pause := self._attempt(taken)) is None:
                    self._close(taken.key)
            finally:
                with self._lock:  # from here no renewal can overwrite the pause
                    self._held.discard(taken.key)
            if pause is not None:
                self._inbox.put_off([taken.key], pause)
        except Exception:
            _log.exception("The inbox cannot be written")  # the lease runs out, and the letter is taken again
        self.wake()

    def _close(self, key: str) -> None:
        """Its reply has been posted, and would be again if this were given up."""
        while True:
            try:
                return self._inbox.close(key)
            except Exception as error:
                if not store_away(error) or self._stopping.wait(POLL_SECONDS):
                    raise

    def _attempt(self, taken: Taken) -> float | None:
        """How long to wait before the next one, if there is to be one."""
        try:
            self._answer(taken)
        except Unavailable as error:
            _log.warning("A reply must wait: %s", error)
            return error.seconds or min(2.0 ** min(taken.attempts - 2, 10), LONGEST_PAUSE)
        except Exception as error:
            if store_away(error):
                _log.warning("A reply must wait for a store", exc_info=True)
                if taken.attempts == 1:
                    self._lobby.tell(taken.letter)
                return AWAY_SECONDS
            _log.exception("A message could not be answered")
            if not taken.letter.notice:
                self._inbox.amend(taken.key, replace(taken.letter, notice=APOLOGY))
                return 0
        return None
