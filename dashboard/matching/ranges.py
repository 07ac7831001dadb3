"""Ranges for a future measurement, from errors that were really made."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from dashboard.matching.arrays import Floats

LEVELS = (50, 80, 95)

_MODEL_WEIGHT = 10
"""The model's own SD counts for this many errors."""
_BELL_WEIGHT = 200
"""A bell shape counts for this many errors. A few dozen give the width well, but not the tails."""


@dataclass(frozen=True, eq=False)
class Calibration:
    errors: Floats
    """Out-of-fold errors, each divided by the SD that the model gave it."""

    def quantiles(self, shares: Floats) -> Floats:
        n = len(self.errors)
        normal = np.array([NormalDist().inv_cdf(share) for share in shares])
        student = normal * (1 + (normal**2 + 1) / (4 * (n + _MODEL_WEIGHT)))  # First Cornish-Fisher term.
        bell = student * np.sqrt((self.errors @ self.errors + _MODEL_WEIGHT) / (n + _MODEL_WEIGHT))
        seen = np.quantile(self.errors, shares, method="weibull")  # Unbiased for a new draw.
        return (n * seen + _BELL_WEIGHT * bell) / (n + _BELL_WEIGHT)

    @cached_property
    def multipliers(self) -> Floats:
        """(levels, 2): each range's ends, in SDs from the forecast."""
        tails = (1 - np.array(LEVELS) / 100) / 2
        return self.quantiles(np.column_stack([tails, 1 - tails]).ravel()).reshape(-1, 2)

    def ranges(self, forecast: Floats, spread: Floats) -> Floats:
        """(..., levels, 2) for forecasts and their SDs of any one shape."""
        return forecast[..., None, None] + spread[..., None, None] * self.multipliers

    def share_below(self, standardised: Floats) -> Floats:
        """The inverse of `quantiles`, so a chance and a range never contradict each other."""
        shares = np.linspace(0.001, 0.999, 200)
        return np.interp(standardised, self.quantiles(shares), shares)
