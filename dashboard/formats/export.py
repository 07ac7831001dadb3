"""Tables as CSV that is safe to open in a spreadsheet."""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
# A spreadsheet set to another separator starts a new cell after a semicolon, tab or line break.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[-=+@\uff1d\uff0b\uff0d\uff20])""")


def to_csv(frame: "pd.DataFrame") -> str:
    """Text that would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    safe = frame.copy()
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biufmM":
            safe.isetitem(place, frame.iloc[:, place].astype(object).map(_defused).to_numpy())
    # With both characters in the line ending, the writer quotes a cell that holds either.
    return safe.to_csv(index=False, header=[_defused(str(name)) for name in frame], lineterminator="\r\n")


def _defused(cell: Any) -> Any:
    if not isinstance(cell, str) or _NUMBER.fullmatch(cell):
        return cell
    return _FORMULA_START.sub(r"\1'", cell)
