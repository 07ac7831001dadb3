"""The broken stick model (van Buuren 2023): each person's curve is a line bent at common knots.

    z = B b + e,    b ~ N(mean, covariance),    e ~ N(0, noise I)

where B is a linear B-spline basis in time. Given a person's points, b has covariance
V = (B'B / noise + covariance^-1)^-1 and mean `mean + V B'(z - B mean) / noise`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from dashboard.matching.arrays import Floats, Ints, Series

_BLOCK = 20_000


@dataclass(frozen=True, eq=False)
class BrokenStick:
    knots: Floats
    mean: Floats
    covariance: Floats
    noise: float

    def estimate(self, series: Series) -> Floats:
        """(n, knots): each person's expected value at every knot, those in the future too."""
        estimates = np.empty((len(self.knots), len(series))).T  # A knot's column is contiguous.
        for rows, precision, evidence, onward in self._posteriors(series):
            estimates[rows] = self.mean + np.linalg.solve(precision, evidence[..., None])[..., 0] @ onward
        return estimates

    def spread(self, series: Series, times: Floats) -> Floats:
        """(n, t): the SD of a new measurement around the estimate, at each person's (n, t) times."""
        variances = np.empty(times.shape)
        for rows, precision, _, onward in self._posteriors(series):
            wanted = basis(self.knots, times[rows])
            known = wanted @ onward.T
            unexplained = self.covariance - self.covariance[:, : len(onward)] @ onward
            variances[rows] = (known * np.linalg.solve(precision, known.mT).mT).sum(axis=-1)
            variances[rows] += ((wanted @ unexplained) * wanted).sum(axis=-1)
        return np.sqrt(variances + self.noise)

    def at(self, estimates: Floats, times: Any) -> Floats:
        """Read (n, knots) estimates at one time, giving (n,), or at (t,) times, giving (n, t)."""
        left, share = locate(self.knots, times)
        values = estimates[:, left] * (1 - share)
        values += estimates[:, left + 1] * share
        return values

    def _posteriors(self, series: Series) -> Iterator[tuple[slice, Floats, Floats, Floats]]:
        """Block by block, on just the knots that the points reach; `onward` regresses all knots on those."""
        reached = int(locate(self.knots, series.time.max(initial=self.knots[0]))[0]) + 2
        prior = np.linalg.inv(self.covariance[:reached, :reached])
        onward = prior @ self.covariance[:reached]
        for start in range(0, len(series), _BLOCK):
            block = series.take(np.arange(start, min(start + _BLOCK, len(series))))
            departures = block.z - np.interp(block.time, self.knots, self.mean)
            gram, evidence = cross_products(self.knots[:reached], block, departures)
            yield slice(start, start + _BLOCK), gram / self.noise + prior, evidence / self.noise, onward


def locate(knots: Floats, times: Any) -> tuple[Ints, Floats]:
    """The knot left of each time, and how far the time is toward the next. The ends extend flat."""
    place = np.interp(times, knots, np.arange(len(knots)))
    left = np.minimum(place.astype(np.intp), len(knots) - 2)
    return left, place - left


def basis(knots: Floats, times: Any) -> Floats:
    """B, with one more axis than `times`."""
    left, share = locate(knots, times)
    return np.maximum(1 - np.abs((left + share)[..., None] - np.arange(len(knots))), 0)


def cross_products(knots: Floats, series: Series, values: Floats) -> tuple[Floats, Floats]:
    """Each person's B'B, (n, knots, knots), and B'values, (n, knots)."""
    people, size = len(series), len(knots)
    left, share = locate(knots, series.time)
    cell, rest = series.person * np.intp(size) + left, 1 - share

    def total(offset: int, weights: Floats) -> Floats:
        return np.bincount(cell + offset, weights, people * size).reshape(people, size).astype(float)

    gram = np.zeros((people, size * size))
    gram[:, :: size + 1] = total(0, rest**2) + total(1, share**2)
    gram[:, 1 :: size + 1] = gram[:, size :: size + 1] = total(0, rest * share)[:, :-1]
    return gram.reshape(people, size, size), total(0, rest * values) + total(1, share * values)
