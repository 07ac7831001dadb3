"""Real server processes on loopback, for tests and benchmarks."""

import http.client
import json
import os
import re
import socket
import sys
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil

ROOT = Path(__file__).resolve().parents[2]
CHILD = (ROOT / "tests/data/children/clean.csv").read_bytes()
SERVE = [sys.executable, "-c", "from dashboard.cli.main import main; main()"]


@dataclass
class Running:
    process: psutil.Popen
    log_path: Path
    address: str = ""
    """With any prefix, and without a final slash."""

    @property
    def port(self):
        return urlsplit(self.address).port

    @property
    def log(self):
        return self.log_path.read_text()

    def workers(self):
        return [child for child in self.process.children() if child.status() != psutil.STATUS_ZOMBIE]

    def kill(self):
        """The master first, so that it starts no new worker."""
        with suppress(psutil.NoSuchProcess):
            family = [self.process, *self.process.children(recursive=True)]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            until(lambda: all(map(_has_ended, family)))
        self.process.wait()


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True


def until(condition, seconds=60):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found


@contextmanager
def started(command, folder, says=r"(http://127\.0\.0\.1:\S+?)/?\s", **variables):
    """Runs `command` until it prints its address. Whatever it writes by default lands in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    own = dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(folder))
    own |= {"PEOPLELIKEME_HOME": str(folder / "cohorts"), "PYTHONPATH": str(ROOT)}
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PEOPLELIKEME")}
    with (folder / "server.log").open("w") as log:
        process = psutil.Popen(command, cwd=folder, env=inherited | own | variables, stdout=log, stderr=log)
    server = Running(process, folder / "server.log")
    try:
        until(lambda: re.search(says, server.log) or process.poll() is not None)
        found = re.search(says, server.log)
        assert found, server.log
        server.address = found[1]
        yield server
    finally:
        server.kill()


def serve(folder, *options, command=SERVE, port=0, **variables):
    return started([*command, "serve", "--port", str(port), *options], folder, **variables)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def connect(url, tls=None):
    host = urlsplit(url).netloc
    if tls:
        return closing(http.client.HTTPSConnection(host, timeout=60, context=tls))
    return closing(http.client.HTTPConnection(host, timeout=60))


def ask(url, body=None, headers=None, tls=None):
    """A GET, or with a body a POST. A body that is an iterator is sent in chunks."""
    with connect(url, tls) as connection:
        path = "/" + url.split("/", 3)[3]
        with suppress(BrokenPipeError, ConnectionResetError):  # It may be refused before it is all sent.
            connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
