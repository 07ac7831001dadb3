"""Indexes into a cohort's points: who was measured when, and who has these very measurements."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dashboard.matching.arrays import Floats, Ints, Mask, Series


@dataclass(frozen=True, eq=False)
class Lookup:
    first: Floats
    """Each person's first time; infinite for someone without points."""
    times: Floats
    """All times, ascending."""
    visitors: Ints
    prints: Floats
    """A fingerprint of every three successive points, ascending."""
    owners: Ints

    @classmethod
    def of(cls, series: Series) -> Self:
        first = np.where(series.counts > 0, np.append(series.time, np.inf)[series.starts[:-1]], np.inf)
        prints, owners = _fingerprints(series)
        by_time, by_print = np.argsort(series.time), np.argsort(prints)
        return cls(first, series.time[by_time], series.person[by_time], prints[by_print], owners[by_print])

    def measured(self, start: float, end: float) -> Mask:
        """Who has a point after `start`, up to and including `end`."""
        seen = np.zeros(len(self.first), bool)
        seen[self.visitors[slice(*np.searchsorted(self.times, [start, end], side="right"))]] = True
        return seen

    def twins(self, targets: Series) -> Ints:
        """For each target the person who shares most runs of three points with it, or -1."""
        prints, target = _fingerprints(targets)
        found = np.full(len(targets), -1)
        low, high = np.searchsorted(self.prints, prints), np.searchsorted(self.prints, prints, side="right")
        unique = high == low + 1  # A run that several people share identifies nobody.
        pairs, runs = np.unique(
            np.array([target[unique], self.owners[low[unique]]]), axis=1, return_counts=True
        )
        order = np.argsort(runs, kind="stable")[np.count_nonzero(runs < 2) :]  # One run can be chance.
        found[pairs[0, order]] = pairs[1, order]  # The last write wins.
        return found


def _fingerprints(series: Series) -> tuple[Floats, Ints]:
    point = np.round(series.time, 2) * np.pi + np.round(series.z, 3)
    whole = series.person[2:] == series.person[:-2]
    return (point[:-2] + np.e * point[1:-1] + np.sqrt(53) * point[2:])[whole], series.person[2:][whole]
