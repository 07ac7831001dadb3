"""Any plain table as a DataFrame."""

import io
from pathlib import Path

import pandas as pd

from dashboard.formats.limits import COHORT_LIMITS, Limits
from dashboard.formats.options import NO_OPTIONS, ReadOptions


def read_table(
    source: Path | str | bytes, limits: Limits = COHORT_LIMITS, options: ReadOptions = NO_OPTIONS
) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(source) if isinstance(source, bytes) else source)
