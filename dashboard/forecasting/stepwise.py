"""Forecast one visit ahead by the matches' mean, take that as measured, match again, and so on."""

from dataclasses import dataclass, replace

import numpy as np

from dashboard.cohorts.cohort import MIN_DONORS
from dashboard.forecasting.comparison import Comparison
from dashboard.forecasting.estimates import Estimates, following
from dashboard.forecasting.histories import People, companions
from dashboard.forecasting.settings import Settings
from dashboard.forecasting.targets import Targets
from dashboard.matching.arrays import Floats, Series

MOST_STEPS = 12


@dataclass(frozen=True, eq=False)
class Step:
    time: float
    """Corrected for gestation."""
    value: Floats
    z: Floats
    donors: np.ndarray
    """(t, k) positions in the cohort."""


def steps(direct: Estimates, settings: Settings) -> list[Step]:
    """The last is at the forecast age. Each target keeps its k and weights throughout."""
    times = step_times(direct.comparison)
    if len(times) == 1:
        return [_step(direct)]
    settings = settings.but(span_from=None, threshold=None, link=None)
    series, now, found = direct.comparison.series, direct.comparison.pool.candidates.now, []
    for time in times:
        comparison = _compared(direct.comparison, series, now, time, settings)
        found.append(_step(following(comparison, settings, direct.choice)))
        series, now = _extended(series, time, found[-1].z), time
    return found


def step_times(comparison: Comparison) -> list[float]:
    """Evenly spaced, as many as a faithful donor has visits, without those that too few donors support."""
    pool, end = comparison.pool, comparison.time
    candidates, enough = pool.candidates, min(MIN_DONORS, len(pool))
    visits = candidates.panel.series.take(pool.donors[:500]).after(candidates.now).until(end).counts
    count = int(np.clip(np.percentile(visits, 75), 1, MOST_STEPS))
    times = []
    for time in np.linspace(candidates.now, end, count + 1)[1:-1].round(9).tolist():
        onward = replace(candidates, now=time)
        if min(len(candidates.at(time)), len(onward.at(end))) >= enough:
            times.append(time)
            candidates = onward
    return [*times, end]


def _step(found: Estimates) -> Step:
    comparison, pool = found.comparison, found.comparison.pool
    z = pool.candidates.panel.scale.z(found.matches_mean, comparison.time, comparison.sex)
    return Step(comparison.time, found.matches_mean, z, pool.donors[found.matches.places])


def _compared(start: Comparison, series: Series, now: float, time: float, settings: Settings) -> Comparison:
    """By this measure and sex alone, since nothing else is forecast along with it."""
    candidates, size = replace(start.pool.candidates, now=now), len(series)
    cohort, panel = candidates.cohort, candidates.panel
    people = People(
        series,
        dict.fromkeys(companions(cohort, panel), series.until(-np.inf)),
        np.full(size, start.sex),
        dict.fromkeys(sorted(cohort.records.covariates), np.full(size, np.nan)),
    )
    each = (np.full(size, same) for same in (now, start.group.shift, candidates.own))
    group = replace(start.group, rows=np.arange(size), candidates=candidates)
    return Comparison.of(Targets(cohort, panel, people, *each), group, time, settings)


def _extended(series: Series, time: float, z: Floats) -> Series:
    ends = series.starts[1:]
    starts = series.starts + np.arange(len(series) + 1)
    return Series(starts, np.insert(series.time, ends, time), np.insert(series.z, ends, z))
