"""Logs say what kind of thing went wrong and where in the code. Any message might quote a child's data."""

import logging
import sys
import threading
import traceback
import warnings
from typing import Any

LOG = logging.getLogger("peoplelikeme")

# Gunicorn's master reports on workers and sees no request. Its access log is off unless someone asks for it.
_VERBATIM = {__name__, "gunicorn.arbiter", "gunicorn.sock", "gunicorn.access"}
_WRAPPERS = {"logging", "gunicorn.glogging"}


def failure(error: BaseException | None) -> None:
    LOG.error("%s", describe(error))


def describe(error: BaseException | None) -> str:
    """The type and code locations of an exception, and of those that led to it. A failed import is named."""
    parts: dict[int, str] = {}
    while error is not None and id(error) not in parts:
        places = [
            f"\n  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        missing = f" of {error.name}" if isinstance(error, ImportError) and error.name else ""
        parts[id(error)] = type(error).__qualname__ + missing + "".join(places)
        error = error.__cause__ or error.__context__
    return "\nafter ".join(parts.values())


def withhold_messages() -> None:
    """For the whole process: every library's log records, warnings, and exceptions that nobody catches."""
    logging.basicConfig(format="[%(asctime)s] [%(process)d] [%(levelname)s] %(message)s")
    logging.setLogRecordFactory(_record)
    warnings.showwarning = _show_warning
    sys.excepthook = lambda _, error, __: failure(error)
    sys.unraisablehook = lambda uncaught: failure(uncaught.exc_value)
    threading.excepthook = lambda uncaught: failure(uncaught.exc_value)


def _record(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = logging.LogRecord(*arguments, **options)
    callers = (
        (frame.f_globals.get("__name__"), line) for frame, line in traceback.walk_stack(sys._getframe(1))
    )
    module, line = next((caller for caller in callers if caller[0] not in _WRAPPERS), (None, 0))
    if not {module, record.name} & _VERBATIM:
        record.msg, record.args = f"Message from {module}, line {line} (text withheld)", ()
    if record.exc_info:
        record.exc_text, record.exc_info = describe(record.exc_info[1]), None
    return record


def _show_warning(
    message: Any, category: type[Warning], filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    LOG.warning("%s at %s:%s", category.__name__, filename, lineno)
