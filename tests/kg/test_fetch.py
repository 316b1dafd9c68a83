import bz2
import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg import fetch, iris
from kg.build import load
from kg.errors import GraphError
from kg.graph import Graph

LABELS = fetch.ENGLISH + "labels_en.ttl.bz2"


class Mirror(BaseHTTPRequestHandler):
    """Serves the release. Requests for the labels suffer the server's `faults` in turn."""

    def do_HEAD(self):
        body = self.server.files.get(self.path[1:])
        self.answer(404 if body is None else 200, body or b"")

    def do_GET(self):
        path, server = self.path[1:], self.server
        if path not in server.files:
            return self.answer(404, b"")
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.requests.append((path, start))
        fault = server.faults.pop(0) if path == LABELS and server.faults else None
        if fault == "busy":
            return self.answer(503, b"")
        start = start if server.ranges else 0
        body = server.files[path][start:]
        self.answer(206 if start else 200, body)
        self.wfile.write({"cut": body[:20], "corrupt": body[::-1], "stall": b""}.get(fault, body))
        return server.closing.wait() if fault == "stall" else None

    def answer(self, status, body):
        self.send_response(status)
        if self.server.sizes:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "BASE", "")


@pytest.fixture
def mirror():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
    server.files = {}
    for number, path in enumerate(fetch.PATHS):
        line = f'<{iris.DBR}Page_{number}> <{iris.RDFS}label> "Page {number}"@en .\n'.encode()
        server.files[path] = bz2.compress(line) if path.endswith(".bz2") else line
    sums = (f"{hashlib.md5(body).hexdigest()}  ./{path.rpartition('/')[2]}\n" for path, body in server.files.items())
    server.files[fetch.ENGLISH + "_checksums.md5"] = "".join(sums).encode()
    server.requests, server.faults, server.ranges, server.sizes = [], [], True, True
    server.closing, server.base = threading.Event(), f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def labels_starts(mirror):
    return [start for path, start in mirror.requests if path == LABELS]


def arrived(mirror, paths):
    return [path.read_bytes() for path in paths] == [mirror.files[path] for path in fetch.PATHS]


def test_the_plan_states_sizes_without_downloading(mirror):
    plan = fetch.plan(mirror.base)
    assert plan.size == sum(len(mirror.files[path]) for path in fetch.PATHS)
    assert all(file.md5 for file in plan.files)
    assert not {path for path, _ in mirror.requests} & set(fetch.PATHS)


def test_what_is_downloaded_loads_and_is_not_downloaded_twice(mirror, tmp_path, home):
    plan, seen = fetch.plan(mirror.base), []
    paths = fetch.download(plan, tmp_path / "dumps", lambda _, done, total: seen.append((done, total)))
    assert seen == sorted(seen)
    assert seen[-1] == (plan.size, plan.size)
    assert fetch.download(plan, tmp_path / "dumps") == paths
    assert labels_starts(mirror) == [0]
    assert load(paths, home, date=plan.date).entities == len(paths)
    assert Graph.open(home).date == fetch.RELEASE


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_download_carries_on_even_if_ranges_are_ignored(mirror, tmp_path, ranges):
    mirror.faults, mirror.ranges = ["cut", "busy", "cut"], ranges
    assert arrived(mirror, fetch.download(fetch.plan(mirror.base), tmp_path))
    assert labels_starts(mirror) == [0, 20, 20, 40 if ranges else 20]


def test_a_stall_times_out_and_the_next_run_resumes(mirror, tmp_path):
    mirror.faults, plan = ["cut"] + ["stall"] * fetch.ATTEMPTS, fetch.plan(mirror.base)
    with pytest.raises(GraphError, match=r"timed out.*again"):
        fetch.download(plan, tmp_path, timeout=0.5)
    assert not (tmp_path / "labels_en.ttl.bz2").exists()
    assert arrived(mirror, fetch.download(plan, tmp_path))
    assert labels_starts(mirror)[-1] == 20


@pytest.mark.parametrize("checksums", [True, False])
def test_a_corrupt_file_is_deleted(mirror, tmp_path, checksums):
    mirror.faults = ["corrupt"]
    if not checksums:
        del mirror.files[fetch.ENGLISH + "_checksums.md5"]
    with pytest.raises(GraphError, match="integrity check"):
        fetch.download(fetch.plan(mirror.base), tmp_path)
    assert not list(tmp_path.glob("labels*"))


@pytest.mark.parametrize("name", ["labels_en.ttl.bz2", "labels_en.ttl.bz2.part"])
@pytest.mark.parametrize("length", [10, 10_000])
def test_a_damaged_leftover_is_fetched_afresh(mirror, tmp_path, name, length):
    (tmp_path / name).write_bytes(b"x" * length)
    assert arrived(mirror, fetch.download(fetch.plan(mirror.base), tmp_path))


def test_a_server_that_states_no_sizes_still_works(mirror, tmp_path):
    mirror.sizes = False
    plan = fetch.plan(mirror.base)
    assert {file.size for file in plan.files} == {None}
    assert arrived(mirror, fetch.download(plan, tmp_path))


def test_a_missing_file_is_named_before_anything_is_downloaded(mirror):
    del mirror.files[LABELS]
    with pytest.raises(GraphError, match=r"labels_en.*404.*base address"):
        fetch.plan(mirror.base)


def test_a_server_that_is_down_is_a_clear_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(GraphError, match="check the address"):
            fetch.plan(f"http://127.0.0.1:{unused.getsockname()[1]}")


def test_a_base_that_is_not_a_web_address_is_refused(tmp_path):
    with pytest.raises(GraphError, match="not a web address"):
        fetch.plan(str(tmp_path))
