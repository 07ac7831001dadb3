"""Write a command's table where `--out` says."""

from pathlib import Path
from typing import TYPE_CHECKING

from dashboard.errors import InputError
from dashboard.formats.export import to_csv

if TYPE_CHECKING:
    import pandas as pd


def check_target(path: Path) -> None:
    """Call before slow work, so that a mistyped path does not waste it."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder {path.parent} does not exist.")


def write_table(table: "pd.DataFrame", path: Path) -> None:
    try:
        path.write_text(to_csv(table), encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
