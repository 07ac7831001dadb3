"""How large a file may be."""

from dataclasses import dataclass

from dashboard.errors import InputError

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    file_bytes: int
    document_bytes: int
    """For JSON and unpacked workbooks, which take many times their size in memory."""
    rows: int
    columns: int
    cells: int
    sheet_cells: int
    """In the rectangle that a worksheet's cells span."""
    nesting: int = 64


CHILD_LIMITS = Limits(
    file_bytes=10 * MB,
    document_bytes=30 * MB,
    rows=100_000,
    columns=500,
    cells=2_000_000,
    sheet_cells=2_000_000,
)
COHORT_LIMITS = Limits(
    file_bytes=2000 * MB,
    document_bytes=500 * MB,
    rows=20_000_000,
    columns=500,
    cells=200_000_000,
    sheet_cells=20_000_000,
)


def check(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise InputError(f"The file has more than the limit of {limit:,} {what}.")


def check_size(found: int, limit: int, what: str = "The file") -> None:
    if found > limit:
        raise InputError(f"{what} is larger than the limit of {limit / MB:,g} MB.")


def check_shape(rows: int, columns: int, limits: Limits) -> None:
    check(rows, limits.rows, "rows")
    check(columns, limits.columns, "columns")
    check(rows * columns, limits.cells, "cells")
