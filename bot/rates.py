"""Count what someone does in a minute."""

import threading
import time
from collections import Counter


class Rate:
    def __init__(self, per_minute: int) -> None:
        self._most, self._minute, self._counts = per_minute, 0, Counter[str]()
        self._lock = threading.Lock()

    def allows(self, name: str) -> bool:
        """Counts this time too."""
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[name] += 1
            return self._counts[name] <= self._most
