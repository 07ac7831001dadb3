"""The studies' results as shipped and as published, and how well the two agree."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from dashboard.paths import DATA

Study = Literal["study1", "study2"]

KEYS = {
    "study1": ["method", "blend", "mechanism", "missing", "distribution", "correlation"],
    "study2": ["method", "blend"],
}
TOLERANCES = {
    "study1": {"bias": 0.04, "se": 0.04, "coverage": 0.05, "r2": 0.01},
    "study2": {"bias": 0.15, "se": 0.15, "rmse": 0.15, "coverage": 0.02},
}
SHARE_REQUIRED = {"study1": 0.95, "study2": 1.0}


def shipped(name: Study | Literal["study2_densities"]) -> pd.DataFrame:
    """What `peoplelikeme simulate` computed at full size."""
    return pd.read_csv(DATA / "evidence" / f"{name}.csv")


def published(study: Study) -> pd.DataFrame:
    return pd.read_csv(DATA / "paper" / f"{study}.csv")


@dataclass(frozen=True, eq=False)
class Agreement:
    study: Study
    rows: pd.DataFrame
    """Our columns, the paper's as `bias_paper` and so on, `bias_gap` (ours less theirs), and `agrees`."""

    @property
    def misses(self) -> pd.DataFrame:
        return self.rows[~self.rows["agrees"]]

    @property
    def largest_gaps(self) -> dict[str, float]:
        return {name: float(self.rows[f"{name}_gap"].abs().max()) for name in TOLERANCES[self.study]}

    @property
    def reproduced(self) -> bool:
        """Whether enough of the paper's rows agree. One that was not computed does not."""
        return bool(self.rows["agrees"].sum() >= SHARE_REQUIRED[self.study] * len(published(self.study)))


def compare(study: Study, results: pd.DataFrame | None = None) -> Agreement:
    """Set `results`, by default the shipped ones, beside the rows that the paper has for them."""
    ours = shipped(study) if results is None else results
    rows = ours.merge(published(study), on=KEYS[study], suffixes=("", "_paper"), validate="one_to_one")
    rows["agrees"] = True
    for name, tolerance in TOLERANCES[study].items():
        # Rounded, so that 0.95 - 0.9 counts as 0.05.
        rows[f"{name}_gap"] = (rows[name] - rows[f"{name}_paper"]).round(10)
        rows["agrees"] &= rows[f"{name}_gap"].abs() <= tolerance
    return Agreement(study, rows)
