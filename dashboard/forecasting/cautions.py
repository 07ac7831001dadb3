"""What a reader of a forecast should be told about it."""

import numpy as np

from dashboard.forecasting.comparison import Comparison
from dashboard.forecasting.pool import Pool

_CLEARLY_BEYOND = 0.25
_SAMPLE = 5000


def unlike_donors(comparison: Comparison) -> str | None:
    """For a single target that lies outside the donors' experience, how it does."""
    pool, axis = comparison.pool, comparison.pool.candidates.cohort.axis
    histories = pool.outlook.histories
    level = histories.stick.at(comparison.estimates, histories.now)[0]
    levels = histories.level[pool.donors[:_SAMPLE]]
    beyond = level - np.clip(level, levels.min(), levels.max())
    if abs(beyond) > _CLEARLY_BEYOND or abs(comparison.excess[0]) > 1:
        return (
            f"This {axis.person} measures {'less' if comparison.excess[0] + beyond < 0 else 'more'} than "
            f"{'all' if beyond else 'nearly all'} the donors. The forecast assumes that the extra difference "
            "stays; the matches' plain mean is too close to average."
        )
    # In q dimensions, two people drawn at random are a Mahalanobis distance of about sqrt(2 q) apart.
    dimensions = len(histories.curve_times(comparison.group.first_knot))
    if comparison.mahalanobis.min() > np.sqrt(2 * dimensions) + 0.5:
        return (
            f"No donor has a history like this {axis.person}'s, so the forecast is less sure than it looks."
        )
    return None


def drop_out(pool: Pool) -> str | None:
    """Said when those followed to the forecast age already differed from those who were not."""
    candidates, level = pool.candidates, pool.outlook.histories.level
    started = np.flatnonzero(candidates.allowed[: pool.donors[:_SAMPLE][-1] + 1])
    followed = np.isin(started, pool.donors[:_SAMPLE])
    stayed, left = level[started[followed]], level[started[~followed]]
    if len(left) < 10:
        return None
    gap = stayed.mean() - left.mean()
    if abs(gap) < max(
        0.25 * stayed.std(), 2.5 * np.sqrt(stayed.var() / len(stayed) + left.var() / len(left))
    ):
        return None
    label, people = candidates.panel.scale.measure.in_sentence, candidates.cohort.axis.people
    share, direction = len(left) / len(started), "lower" if gap > 0 else "higher"
    return (
        f"Drop-out: {share:.0%} of the {people} were not measured this late, and already had {direction} "
        f"{label}. Those who remained may be healthier than those who started."
    )
