"""Parse in a process of its own, where a file that hangs or crashes its library costs only itself."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from search.errors import SearchError
from search.readers import Inaccessible, limits, read
from search.readers.reading import Item, Options

AHEAD = 64  # items that may wait to be taken

Message = Item | SearchError | None  # None ends a source


def is_site(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


class Parser:
    """The process starts when it is first needed, and again after one that failed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._messages: queue.Queue[Message] = queue.Queue()

    def read(self, address: str, options: Options, original: str | None = None) -> Iterator[Item]:
        jobs = self._started().stdin
        assert jobs
        finished = False
        try:
            with suppress(BrokenPipeError):
                pickle.dump((address, options, original), jobs)
                jobs.flush()
            while (message := self._messages.get(timeout=limits.SILENT_SECONDS)) is not None:
                if isinstance(message, SearchError):
                    finished = not isinstance(message, _Crashed)
                    raise message
                yield message
            finished = True
        except queue.Empty:
            raise SearchError(f"took over {limits.SILENT_SECONDS} seconds to parse") from None
        finally:
            if not finished or is_site(address):
                self.close()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(BrokenPipeError), process:
                while not self._messages.empty():  # lets the relay reach the end of its pipe
                    self._messages.get()

    def _started(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            command = [sys.executable, "-P", "-m", __name__]
            variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            self._process = subprocess.Popen(command, stdin=-1, stdout=-1, stderr=subprocess.DEVNULL, env=variables)
            self._messages = queue.Queue(AHEAD)
            threading.Thread(target=_relay, args=(self._process.stdout, self._messages), daemon=True).start()
        return self._process


class _Crashed(Inaccessible):
    pass


def _relay(pipe: IO[bytes], messages: "queue.Queue[Message]") -> None:
    with suppress(EOFError, ValueError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))
    messages.put(_Crashed(f"crashed its parser, or needs over {limits.PARSER_MEMORY >> 30} GB of memory"))


def _serve() -> None:
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the pipe
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSER_MEMORY, limits.PARSER_MEMORY))

    def send(message: Message) -> None:
        out.write(pickle.dumps(message))
        out.flush()

    while True:
        address, options, original = pickle.load(sys.stdin.buffer)
        try:
            if is_site(address):
                from search.readers.sites import crawl

                crawl(address, options, send)
            else:
                for item in read(Path(address), options, original):
                    send(item)
            send(None)
        except SearchError as error:
            send(error)


if __name__ == "__main__":
    _serve()
