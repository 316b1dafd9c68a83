"""Letters that arrive while the database is away wait here, in memory, and their senders are told.

They are not acknowledged, so Slack delivers the events again if this process dies first.
"""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from bot.outages import AWAY, store_away
from bot.slack.api import Refused, Slack, Unavailable
from bot.slack.inbox import Inbox, Taken
from bot.slack.letters import Letter
from bot.slack.posting import Poster

MOST_WAITING = 10_000
DELAYED = f"{AWAY} I will answer as soon as it is back."

_log = logging.getLogger(__name__)


class Arrival(NamedTuple):
    user: str
    letter: Letter
    identity: str
    stamp: float
    click: bool


class Lobby:
    def __init__(self, slack: Slack, inbox: Inbox) -> None:
        self._slack, self._inbox = slack, inbox
        self._waiting: dict[tuple[str, str], Arrival] = {}
        self._lock, self._teller = threading.Lock(), ThreadPoolExecutor(1, "delays")

    def admit(self, arrival: Arrival) -> None:
        """Store a letter, after any that came before it. If that fails the error is raised."""
        try:
            self.drain()
            self._inbox.add(*arrival)
        except Exception as error:
            name = (arrival.user, arrival.identity)
            with self._lock:
                if store_away(error) and name not in self._waiting and len(self._waiting) < MOST_WAITING:
                    self._waiting[name] = arrival
                    self.tell(arrival.letter)
            raise

    def drain(self) -> None:
        for name, arrival in self._waiting.copy().items():
            self._inbox.add(*arrival)
            self._waiting.pop(name, None)

    def tell(self, letter: Letter) -> None:
        if letter.place != "home" and not letter.overheard:
            self._teller.submit(self._post, letter)

    def _post(self, letter: Letter) -> None:
        try:
            Poster(self._slack, self._inbox, Taken("", "", letter, 0)).notice(DELAYED)
        except (Refused, Unavailable) as error:
            _log.warning("A sender could not be told of the delay: %s", error)
