"""From matches to a forecast. Matches are on the last axis."""

from typing import Literal

import numpy as np

from dashboard.matching.arrays import Floats

Weighting = Literal["equal", "inverse"]

_HALF_TRUST = 30
"""With this many matches, half of their mean residual is believed; with ten, a quarter."""


def weights(distances: Floats, weighting: Weighting) -> Floats:
    """Summing to 1. `distances` are relative to the average donor's, so the 0.01 has no unit."""
    raw = 1 / (distances + 0.01) if weighting == "inverse" else np.ones(distances.shape)
    return raw / raw.sum(axis=-1, keepdims=True)


def pull(residuals: Floats, weights: Floats) -> Floats:
    """How far the matches move a prediction: part of how they departed from their own."""
    effective = 1 / (weights**2).sum(axis=-1)
    return effective / (effective + _HALF_TRUST) * (weights * residuals).sum(axis=-1)
