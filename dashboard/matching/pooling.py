"""Combine the estimates from m completed copies. Imputations are always on the first axis."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dashboard.errors import InputError
from dashboard.imports import ONE_IMPORT_AT_A_TIME
from dashboard.matching.arrays import Floats


@dataclass(frozen=True, eq=False)
class Pooled:
    estimate: Floats
    within: Floats
    """The mean variance of an estimate from complete data."""
    between: Floats
    total: Floats
    df: Floats

    @property
    def se(self) -> Floats:
        return np.sqrt(self.total)

    @property
    def missing_information(self) -> Floats:
        """The fraction of the information about the estimate that the gaps cost."""
        share = _share_from_gaps(self.within, self.total)
        return share + (1 - share) * 2 / (self.df + 3)

    @property
    def p(self) -> Floats:
        """Two-sided, against zero."""
        with ONE_IMPORT_AT_A_TIME:
            from scipy.special import stdtr

        with np.errstate(divide="ignore", invalid="ignore"):
            return 2 * stdtr(self.df, -np.abs(self.estimate) / self.se)

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        return t_interval(self.estimate, self.se, self.df, level)


def t_interval(centre: Floats, se: Floats, df: Floats | int, level: float = 0.95) -> tuple[Floats, Floats]:
    with ONE_IMPORT_AT_A_TIME:
        from scipy.special import stdtrit

    if not 0 < level < 1:
        raise InputError("The confidence level must be between 0 and 1, such as 0.95.", "level")
    margin = stdtrit(df, (1 + level) / 2) * se
    return centre - margin, centre + margin


def rubin(estimates: ArrayLike, variances: ArrayLike, df_complete: float = np.inf) -> Pooled:
    """Rubin's (1987) rules, with the degrees of freedom of Barnard and Rubin (1999).

    `df_complete` is what the analysis would have had without gaps.
    """
    m, estimate, between = _spread(estimates)
    if np.shape(variances) != np.shape(estimates):
        raise InputError("Pooling needs one variance for each estimate.")
    within = np.mean(np.asarray(variances, dtype=float), axis=0)
    total = within + (1 + 1 / m) * between
    share = _share_from_gaps(within, total)
    with np.errstate(divide="ignore", invalid="ignore"):
        df_observed = (1 - 2 / (df_complete + 3)) * df_complete * (1 - share)
        df = 1 / (share**2 / (m - 1) + np.where(share < 1, 1 / df_observed, 0))
    return Pooled(estimate, within, between, total, df)


def finite_population(estimates: ArrayLike) -> Pooled:
    """For a table that is the whole population, where only the gaps are uncertain.

    Vink and Van Buuren (2014): Rubin's rules without sampling variance, on m - 1 degrees of freedom.
    """
    return rubin(estimates, np.zeros(np.shape(estimates)))


def r_squared(values: ArrayLike) -> Floats:
    """R-squared, averaged on Fisher's z scale (Harel 2009)."""
    with np.errstate(divide="ignore"):
        return np.tanh(np.arctanh(np.sqrt(np.clip(np.asarray(values), 0, 1))).mean(axis=0)) ** 2


def _spread(estimates: ArrayLike) -> tuple[int, Floats, Floats]:
    values = np.atleast_1d(np.asarray(estimates, dtype=float))
    if len(values) < 2:
        raise InputError("Pooling needs at least 2 imputations.", "m")
    return len(values), values.mean(axis=0), values.var(axis=0, ddof=1)


def _share_from_gaps(within: Floats, total: Floats) -> Floats:
    return 1 - within / np.where(total > 0, total, 1)
