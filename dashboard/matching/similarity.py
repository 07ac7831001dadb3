"""Two alternatives to the Mahalanobis distance between histories."""

import numpy as np

from dashboard.matching.arrays import Floats
from dashboard.matching.distances import whitening


def frechet(donors: Floats, target: Floats, step: float) -> Floats:
    """Discrete Fréchet distance (Eiter and Mannila 1994) from one (q,) curve to each of (n, q).

    Successive points lie `step` apart in time, in the unit of the values. A curve that does the
    same thing a little later is then close, where a point-by-point distance calls it far.
    """
    size, columns = len(target), np.ascontiguousarray(donors.T)
    unreachable = np.full(len(donors), np.inf)
    above = [np.zeros(len(donors))] + [unreachable] * size
    for i in range(size):
        row = [unreachable]
        for j in range(size):
            leash = (columns[j] - target[i]) ** 2 + (step * (i - j)) ** 2
            row.append(np.maximum(leash, np.minimum(np.minimum(above[j], above[j + 1]), row[j])))
        above = row
    return np.sqrt(above[-1])


def supervised_projection(points: Floats, outcome: Floats, floor: float = 0.0, neighbours: int = 5) -> Floats:
    """Locally supervised metric learning (Sun et al. 2012): a (q, r) projection of (n, q) points.

    The labels are thirds of the outcome. It keeps the directions in which a person's nearest
    neighbours with another label lie further off than those with the same, each weighted by how much.
    """
    white = whitening(points, floor)
    placed = points @ white
    labels = np.searchsorted(np.quantile(outcome, [1 / 3, 2 / 3]), outcome)
    norms = (placed**2).sum(axis=1)
    squares = norms[:, None] + norms - 2 * placed @ placed.T
    np.fill_diagonal(squares, np.inf)

    def scatter(allowed: np.ndarray) -> Floats:
        near = np.argpartition(np.where(allowed, squares, np.inf), neighbours, axis=1)[:, :neighbours]
        gaps = (placed[near] - placed[:, None])[np.take_along_axis(allowed, near, axis=1)]
        return gaps.T @ gaps

    same = labels[:, None] == labels
    margins, directions = np.linalg.eigh(scatter(~same) - scatter(same))
    kept = margins > 1e-9
    return white @ directions[:, kept] * np.sqrt(margins[kept] / margins[-1]) if kept.any() else white
