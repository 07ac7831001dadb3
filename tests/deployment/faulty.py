"""The real command, with faults that a test sets off by making a file in the server's folder.

It also reports any file that is opened for writing, since a temporary one is gone before a test could look.
"""

import logging
import os
import signal
import sys
import threading
import warnings
from pathlib import Path

from dashboard.cli.main import main
from dashboard.forecasting import forecast as forecasting

COMMAND = [sys.executable, "-m", "tests.deployment.faulty"]
WITHOUT_FORK = [*COMMAND, "as-on-windows"]


def _fail(child):
    raise RuntimeError(child.id)


def faulty_forecast(child, *arguments, real=forecasting.forecast):
    if threading.current_thread().name != "warm-up":
        if Path("die-once").exists() or Path("die").exists():
            Path("die-once").unlink(missing_ok=True)
            os.kill(os.getpid(), signal.SIGKILL)
        if Path("fail").exists():
            warnings.warn(child.id, RuntimeWarning, stacklevel=1)
            logging.getLogger("library").error("%s", child.id, exc_info=ValueError(child.id))
            thread = threading.Thread(target=_fail, args=(child,))
            thread.start()
            thread.join()
            try:
                {}[child.id]
            except KeyError:
                _fail(child)
    return real(child, *arguments)


def report_writing(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and isinstance(arguments[0], str | Path):
        print("WRITES", arguments[0], flush=True)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    forecasting.forecast = faulty_forecast
    if sys.argv[1] == "as-on-windows":
        del sys.argv[1]
        import concurrent.futures.thread, random  # noqa: E401, F401, I001 (they look for os.fork on import)

        del os.fork
    sys.addaudithook(report_writing)
    main()
