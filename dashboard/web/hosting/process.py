"""Readies a process to be a server. Nothing here may import NumPy before `prepare` has run."""

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from dashboard.web.hosting import logs
from dashboard.web.hosting.settings import Hosting

if TYPE_CHECKING:
    from flask import Flask

    from dashboard.cohorts.cohort import Cohort

_THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def prepare() -> None:
    # The matrices are small, and the cores are better spent on other requests.
    for variable in _THREAD_LIMITS:
        os.environ.setdefault(variable, "1")
    # A quick request waits this long for its turn each time it meets a slow one in another thread.
    sys.setswitchinterval(0.001)
    logs.withhold_messages()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold children's data.


def build(
    given: "Cohort | None" = None, hosting: Hosting | None = None
) -> tuple["Flask", Callable[[], None]]:
    """The WSGI app, and a function with which a worker can start to warm up before its first request."""
    # All that is made here lives for good. Once frozen, it is also left shared between forked workers.
    gc.disable()
    from dashboard.cohorts.catalogue import Catalogue
    from dashboard.web.app import create_app
    from dashboard.web.hosting.warming import WarmUp

    catalogue = Catalogue(given)
    server = create_app(catalogue, hosting).server
    gc.freeze()
    gc.enable()
    return server, WarmUp(server, catalogue).start
