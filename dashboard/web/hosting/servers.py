"""Runs the app on a socket: with gunicorn, or with waitress where there is no fork."""

import errno
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dashboard.errors import InputError
from dashboard.web.hosting.settings import HOW_TO_SHARE, Hosting, is_loopback

THREADS = 16
KEEP_ALIVE_SECONDS = 75
"""Longer than nginx keeps an idle connection, so that it never sends a request down a closing one."""


def listen(host: str, port: int, hosting: Hosting) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host.strip("[]"), port, family, socket.SOCK_STREAM)[0][4]
    except (OSError, UnicodeError):
        raise InputError(f"'{host}' is not an address or a known host name.") from None
    if not hosting.is_shared and not is_loopback(str(address[0])):
        raise InputError(f"On {host} other computers could reach the site without signing in. {HOW_TO_SHARE}")
    try:
        return socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is already in use. Choose another with --port.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}.") from None


def run_gunicorn(server: Any, listener: socket.socket, workers: int, on_start: Callable[[], None]) -> None:
    from gunicorn.app.base import BaseApplication
    from gunicorn.arbiter import Arbiter

    def start_worker(_: Any) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # The master decides what a closed terminal means.
        on_start()

    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": THREADS,
        "keepalive": KEEP_ALIVE_SECONDS,
        "timeout": 120,
        "graceful_timeout": 8,  # Docker waits for 10 seconds.
        "loglevel": "warning",
        "control_socket_disable": True,
        # Workers show that they are alive through an empty file, which must not need room on a disk.
        "worker_tmp_dir": "/dev/shm" if Path("/dev/shm").is_dir() else None,
        "post_worker_init": start_worker,
        "worker_int": lambda _: os._exit(0),  # On Ctrl-C. Otherwise Python would wait for every thread.
    }
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Any:
            return server

    class Master(Arbiter):  # type: ignore[misc]
        def handle_hup(self) -> None:
            """Gunicorn would reload, and so live on unseen after its terminal is closed."""
            if not under_nohup:
                self.handle_int()

    Master(Application()).run()


def run_waitress(server: Any, listener: socket.socket, hosting: Hosting) -> None:
    from waitress import serve

    from dashboard.formats.limits import COHORT_LIMITS
    from dashboard.web.hosting.bodies import MAX_BODY

    serve(
        server,
        sockets=[listener],
        threads=THREADS,
        # It takes in a whole body before the app can refuse it. Only a local run imports cohorts.
        max_request_body_size=MAX_BODY + (0 if hosting.is_shared else COHORT_LIMITS.file_bytes),
        inbuf_overflow=sys.maxsize,  # Past these two it would use temporary files.
        outbuf_overflow=sys.maxsize,
        clear_untrusted_proxy_headers=False,  # The guards must see them.
    )
