"""The k nearest donors for many targets at once."""

import numpy as np

from dashboard.matching.arrays import Floats, Ints
from dashboard.matching.blending import Method, comparable, mix, nearest

_RANK_IN_FULL = 1000


def nearest_for_each(pd: Floats, md: Floats, blend: float, k: int, method: Method) -> Ints:
    """`nearest` for every row of (t, n) distances, giving (t, k)."""
    if pd.shape[1] > _RANK_IN_FULL or len(pd) == 1:
        return np.array([nearest(*row, blend, k, method) for row in zip(pd, md, strict=True)])
    if blend in (0, 1):
        blended = pd if blend else md
    else:
        blended = mix(comparable(pd, method), comparable(md, method), blend)
    return np.argsort(blended, kind="stable")[:, :k]
