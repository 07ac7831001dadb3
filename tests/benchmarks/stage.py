"""Simulated cohorts on disk and servers on loopback, for the benchmarks that need them."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests import simulated

SIZES = (200, 10_000, 100_000, 1_000_000)
COMMAND = str(Path(sys.executable).with_name("peoplelikeme"))
_SCRATCH = tempfile.TemporaryDirectory()


def environment(size):
    return os.environ | {"PEOPLELIKEME_HOME": f"{_SCRATCH.name}/{size}"}


def measured(arguments, size):
    """The wall seconds and peak gigabytes of one command."""
    # A child's peak counts its parent's at the fork, so a small process in between does the measuring.
    probe = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024e-9)"
    )
    command = [sys.executable, "-c", probe, COMMAND, *map(str, arguments)]
    return tuple(map(float, subprocess.check_output(command, env=environment(size)).split()))


def table_file(size, seed=0):
    path = Path(_SCRATCH.name, f"{size}-{seed}.csv")
    simulated.table(simulated.infants(size, seed)).to_csv(path, index=False)
    return path


@cache
def imported(size):
    """Stores the cohort "simulated" in `environment(size)`, and gives what that cost."""
    return measured(["donors", "add", "simulated", table_file(size)], size)


@contextmanager
def running(command, size):
    """`command` gets a free port as its last argument. Gives the address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, str(port)], env=environment(size), **quiet) as server:
        try:
            for _ in range(1200):
                with socket.socket() as attempt:
                    if attempt.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
