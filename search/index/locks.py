"""Writers take turns: by a file lock beside a local index, and by a lease that is kept in a shared one."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import pyarrow as pa
from filelock import FileLock, Timeout
from lancedb.util import value_to_sql

from search.errors import SearchError
from search.index.catalog import HISTORY, Catalog
from search.index.storage import FRESH_SECONDS

LEASE_SECONDS = 45  # a writer that has not been heard from for this long is taken to have died
TABLE, FREE = "lease", ""
WAITING = "Another command is writing to the index. Waiting for it to finish."


def write_lock(catalog: Catalog, announce: Callable[[str], None]) -> AbstractContextManager[None]:
    return Lease(catalog).held(announce) if catalog.shared else _file_lock(catalog, announce)


@contextmanager
def _file_lock(catalog: Catalog, announce: Callable[[str], None]) -> Iterator[None]:
    assert catalog.scratch
    lock = FileLock(catalog.scratch / "write.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        announce(WAITING)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


class Lease:
    """One cell, changed by compare-and-swap. Its holder keeps changing it, so no two clocks need agree."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._name = catalog, secrets.token_hex(8)
        self._table = catalog.database.create_table(TABLE, pa.table({"holder": [FREE]}), exist_ok=True)
        self._sure_until = 0.0

    @contextmanager
    def held(self, announce: Callable[[str], None]) -> Iterator[None]:
        self._acquire(announce)
        before, done = self._catalog.state().publication, threading.Event()
        renewing = threading.Thread(target=self._renew, args=(done,), name="lease", daemon=True)
        renewing.start()
        self._catalog.guard = self._guard
        try:
            yield
            if self._catalog.state().publication != before:
                time.sleep(FRESH_SECONDS)  # after which every replica has seen it
        finally:
            done.set()
            renewing.join()
            with suppress(RuntimeError, ValueError, OSError):  # it runs out by itself
                self._swap(self._name, FREE)
                self._table.optimize(cleanup_older_than=HISTORY)  # every renewal left a version

    def _acquire(self, announce: Callable[[str], None]) -> None:
        seen, since = FREE, time.monotonic()
        while True:
            self._table.checkout_latest()
            holder: str = self._table.to_arrow()["holder"][0].as_py()
            if holder != seen:
                if seen == FREE:
                    announce(WAITING)
                seen, since = holder, time.monotonic()
            if (holder == FREE or time.monotonic() - since > LEASE_SECONDS) and self._claim(holder):
                return
            time.sleep(LEASE_SECONDS / 90)

    def _renew(self, done: threading.Event) -> None:
        while not done.wait(LEASE_SECONDS / 9):
            with suppress(RuntimeError, ValueError, OSError):  # the guard stops the writer if this goes on
                if not self._claim(self._name):
                    self._sure_until = 0

    def _claim(self, holder: str) -> bool:
        start = time.monotonic()
        if claimed := self._swap(holder, f"{self._name}-{secrets.token_hex(4)}"):
            self._sure_until = start + LEASE_SECONDS * 2 / 3
        return claimed

    def _swap(self, old: str, new: str) -> bool:
        """`old` is all of the cell, or our own name, which it begins with."""
        self._table.checkout_latest()
        own = f"starts_with(holder, '{old}')" if old == self._name else f"holder = {value_to_sql(old)}"
        return bool(self._table.update(own, {"holder": new}).rows_updated)

    def _guard(self) -> None:
        if time.monotonic() > self._sure_until:
            raise SearchError("The index's write lock was lost, so this stopped. Run it again to carry on.")
