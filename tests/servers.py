"""Real servers on loopback, each of which can be stopped and started again: PostgreSQL, SeaweedFS and Ray."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest


def until(condition, seconds=90):
    """The first true value. A refused connection counts as false."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError, psycopg.OperationalError):
            if value := condition():
                return value
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)


def free_port():
    """Below the range that outgoing connections take theirs from, so that it is still free at a restart."""
    while True:
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", port := random.SystemRandom().randrange(20_000, 32_000))),
        ):
            return port


def program(name):
    """.ci/run installs into .servers, and Debian keeps PostgreSQL off the path."""
    folders = [Path(__file__).parents[1] / ".servers" / "bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]])) or pytest.skip(
        f"{name} is not installed"
    )


class Server:
    user = None

    def __init__(self):
        self.folder, self.port, self.process = Path(tempfile.mkdtemp(prefix="rescatter-")), free_port(), None

    def spawn(self, *command, **variables):
        with (self.folder / "log").open("a") as log:
            options = {"stdout": log, "stderr": log, "cwd": self.folder, "user": self.user, "start_new_session": True}
            return subprocess.Popen(
                list(map(str, command)), env=os.environ | variables, stdin=subprocess.PIPE, **options
            )

    def stop(self):
        """As a crash would."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Server):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root

    def __init__(self):
        initdb = program("initdb")
        super().__init__()
        shutil.chown(self.folder, self.user or os.geteuid())
        assert self.spawn(initdb, "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync").wait() == 0
        self.start()

    def start(self):
        options = ("-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", "timezone=Asia/Tokyo")
        self.process = self.spawn(program("postgres"), "-D", "data", *options)
        until(self._connect).close()

    def stop(self):
        """An immediate shutdown, after which it recovers from its log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_url(self):
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {(name := 'd' + uuid.uuid4().hex)}")
        return f"postgresql://test:hunter2@127.0.0.1:{self.port}/{name}"

    def _connect(self):
        return psycopg.connect(host="127.0.0.1", port=self.port, user="test", dbname="postgres", autocommit=True)


class Seaweed(Server):
    def __init__(self):
        self._weed = program("weed")
        super().__init__()
        parts = [
            f"-{part}.port{kind}={free_port()}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")
        ]
        self._ports = [*parts, f"-s3.port={self.port}", f"-s3.port.grpc={free_port()}", "-s3.port.iceberg=0"]
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "hunter2hunter2",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.start()
        master = f"-master=127.0.0.1:{parts[0].split('=')[1]}.{parts[1].split('=')[1]}"
        subprocess.run(
            [self._weed, "shell", master], input=b"s3.bucket.create -name test\n", capture_output=True, check=True
        )

    def start(self):
        where = ("-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-volume.max=100")
        self.process = self.spawn(self._weed, "server", "-s3", *where, *self._ports, **self.environment)
        until(lambda: urllib.request.urlopen(f"http://127.0.0.1:{self.port}/status", timeout=5).close() or True)

    def new_url(self):
        return f"s3://test/{uuid.uuid4().hex}"


class Cluster(Server):
    """The second node claims a GPU if asked, though torch finds none."""

    def __init__(self, gpus=0):
        super().__init__()
        self.address = f"127.0.0.1:{self.port}"
        # Ray takes loopback for the outward address unless told that it is no real cluster.
        self.environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        self.environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": uuid.uuid4().hex}
        # Without this file the head asks cloud metadata addresses where it runs, even with statistics off.
        (self.folder / "ray_bootstrap_config.yaml").write_text("{}")
        own = {"HOME": str(self.folder), "RAY_TMPDIR": str(self.folder), "PYTHONSAFEPATH": "1"}
        command = (sys.executable, Path(__file__).with_name("ray_nodes.py"), self.folder, self.port, gpus)
        self.process = self.spawn(*command, **self.environment, **own)
        until(lambda: "Both nodes are up" in (self.folder / "log").read_text() or self.process.poll())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def kill_node(self):
        os.write(self.process.stdin.fileno(), b"\n")

    def stop(self):
        self.process.communicate()


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def seaweed():
    with closing(Seaweed()) as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment.items():
            patch.setenv(name, value)
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres").new_url() if request.param == "postgresql" else None
