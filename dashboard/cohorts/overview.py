"""What one measure of a cohort looks like, from a sample whose size does not grow with the cohort's."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from dashboard.cohorts.cohort import Cohort
from dashboard.growth.ages import Axis
from dashboard.growth.measures import Measure
from dashboard.growth.scales import OwnScale
from dashboard.growth.screening import Status, screen
from dashboard.matching.arrays import Floats, Ints

MOST_PEOPLE, MOST_VALUES = 5000, 100_000
CURVES, CURVE_POINTS = 40, 60
_INTERVALS = 30


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    time: Floats
    value: Floats


@dataclass(frozen=True, eq=False)
class Overview:
    measure: Measure
    axis: Axis
    is_skewed: bool
    in_months: bool
    """Whether the times are an infant's age in months. Otherwise they are in the axis's own unit."""
    curves: list[Curve]
    times: Floats
    """(n,): evenly spaced round times. A value counts at the nearest."""
    measured: Ints
    """(n,): people with a value at that time."""
    followed: Ints
    """(n,): people with a value then or later."""
    sampled: int
    """If this is less than the cohort's size, the counts are scaled up from so many people."""

    @classmethod
    def of(cls, cohort: Cohort, measure: str) -> Self | None:
        """None if the sample has no usable value. Implausible values are left out."""
        sample = _first_people(cohort)
        if measure not in sample.measures:
            return None
        scale = sample.scale(measure, "who")
        points = screen(sample.records, scale)
        sound = ~np.isin(points.status, [status for status in Status if status.can_be_confirmed])
        if not sound.any():
            return None
        # A few mistyped years of birth would stretch the axis over a century.
        first, late = np.quantile(points.age[sound], [0, 0.999], method="higher")
        sound &= points.age <= late + (late - first) / 2
        person, time, value = points.person[sound], points.age[sound], points.value[sound]
        in_months = bool(cohort.axis.is_age and time.max() < 3.2)
        time = time * 12 if in_months else time
        step = _round_step(time, in_months or "month" in str(cohort.axis.column).lower())
        times, counts = _follow_up(person, time, step)
        measured, followed = np.round(counts * len(cohort) / len(sample)).astype(int)
        starts = np.flatnonzero(np.diff(person, prepend=-1, append=-1))[: CURVES + 1]
        shown = [
            np.unique(np.linspace(a, b - 1, CURVE_POINTS).round().astype(int)) for a, b in pairwise(starts)
        ]
        curves = [Curve(cohort.label(int(person[rows[0]])), time[rows], value[rows]) for rows in shown]
        is_skewed = isinstance(scale, OwnScale) and scale.shift == 0
        return cls(
            scale.measure, cohort.axis, is_skewed, in_months, curves, times, measured, followed, len(sample)
        )


def _first_people(cohort: Cohort) -> Cohort:
    """A cohort's values are sorted by person, so these are slices. `Cohort.sample` would pass over all."""
    records = cohort.records
    crowded = [o.person[MOST_VALUES] for o in records.observations.values() if len(o.person) > MOST_VALUES]
    size = max(min(len(cohort), MOST_PEOPLE, *crowded), 1)
    # Given a Python int, searchsorted would first convert the whole column to 64 bits.
    observations = {
        name: found.take(np.arange(found.person.searchsorted(np.int32(size))))
        for name, found in records.observations.items()
    }
    covariates = {name: column[:size] for name, column in records.covariates.items()}
    first = replace(
        records,
        ids=records.ids[:size],
        sex=records.sex[:size],
        observations=observations,
        covariates=covariates,
    )
    return Cohort(cohort.about, first, cohort.shows_ids)


def _round_step(time: Floats, are_months: bool) -> float:
    least = (np.ptp(time) or _INTERVALS) / _INTERVALS
    power = 10 ** np.floor(np.log10(least))
    steps = (1, 2, 3, 6, 12) if are_months and power == 1 else (1, 2, 5, 10)
    return next(step * power for step in steps if step * power >= least)


def _follow_up(person: Ints, time: Floats, step: float) -> tuple[Floats, Ints]:
    """Times (n,), and (2, n) counts of the people measured then, and then or later."""
    nearest = np.floor(time / step + 0.5).astype(int)
    seen = np.zeros((person.max() + 1, np.ptp(nearest) + 1), bool)
    seen[person, nearest - nearest.min()] = True
    later = np.logical_or.accumulate(seen[:, ::-1], axis=1)[:, ::-1]
    return np.arange(nearest.min(), nearest.max() + 1) * step, np.sum([seen, later], axis=1)
