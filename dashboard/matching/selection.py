"""The k nearest donors for many targets at once."""

import numpy as np

from dashboard.matching.arrays import Floats, Ints, Mask
from dashboard.matching.blending import Method, comparable, likely_depth, mix, nearest

_RANK_IN_FULL = 1000


def nearest_for_each(pd: Floats, md: Floats, blend: float, k: int, method: Method) -> Ints:
    """Exactly `nearest` for every row of (t, n) distances, giving (t, k). Needs k <= n."""
    pure = blend in (0, 1)
    if pd.shape[1] <= _RANK_IN_FULL and len(pd) > 1:
        blended = (
            (pd if blend else md) if pure else mix(comparable(pd, method), comparable(md, method), blend)
        )
        return np.argsort(blended, kind="stable")[:, :k]
    places: Ints = np.empty((len(pd), k), np.intp)
    settled: Mask = np.zeros(len(pd), bool)
    if method == "ranked" and not pure and len(pd) > 1:
        places, settled = _from_fronts(pd, md, blend, k)
    for row in np.flatnonzero(~settled):
        places[row] = nearest(pd[row], md[row], blend, k, method)
    return places


def _from_fronts(pd: Floats, md: Floats, blend: float, k: int) -> tuple[Ints, Mask]:
    """One try at `nearest`'s shortcut for all rows together, and the rows for which it is sure."""
    targets, donors = pd.shape
    depth = 0.7 * likely_depth(donors, blend, k)  # Enough where the distances go together, as most do.
    by_pd, by_md = _Front(pd, depth / blend), _Front(md, depth / (1 - blend))
    row, place = np.divmod(np.flatnonzero(by_pd.inside & by_md.inside), donors)
    if not len(row):
        return np.empty((targets, k), np.intp), np.zeros(targets, bool)
    (pd_ranks, pd_tied), (md_ranks, md_tied) = by_pd.ranks(row, place), by_md.ranks(row, place)

    counts = np.bincount(row, minlength=targets)
    starts = np.cumsum(counts) - counts
    blended = np.full((targets, max(counts.max(), k)), np.inf)
    blended[row, np.arange(len(row)) - starts[row]] = mix(pd_ranks, md_ranks, blend)
    best = np.argsort(blended, kind="stable")[:, :k]
    settled = blended[np.arange(targets), best[:, -1]] < np.minimum(
        blend * by_pd.size, (1 - blend) * by_md.size
    )
    settled[row[pd_tied | md_tied]] = False
    return place.take(starts[:, None] + best, mode="clip"), settled


class _Front:
    """About `wanted` of the nearest donors of each target, all in one sorted array."""

    def __init__(self, distances: Floats, wanted: float) -> None:
        sample = distances[:, :_RANK_IN_FULL]
        cut = min(int(wanted / distances.shape[1] * sample.shape[1]) + 2, sample.shape[1] - 1)
        limit = np.partition(sample, cut)[:, cut]
        self.distances, self.inside, self.shrink = (
            distances,
            distances <= limit[:, None],
            0.5 / (limit + 1e-300),
        )
        cells = np.flatnonzero(self.inside)
        edges = np.searchsorted(cells, np.arange(len(distances) + 1) * distances.shape[1])
        self.starts, self.size = edges[:-1], np.diff(edges)
        self.keys = np.sort(
            self._keys(np.repeat(np.arange(len(distances)), self.size), distances.take(cells))
        )

    def ranks(self, row: Ints, place: Ints) -> tuple[Floats, Mask]:
        """Of donors in the front, and whether a tie leaves the rank in doubt."""
        keys = self._keys(row, self.distances[row, place])
        below = np.searchsorted(self.keys, keys)
        return 1.0 * (below - self.starts[row]), np.append(self.keys, np.inf)[below + 1] == keys

    def _keys(self, row: Ints, distances: Floats) -> Floats:
        """The row before the decimal point and the distance after it. Rounding can only make ties."""
        return row + distances * self.shrink[row]
