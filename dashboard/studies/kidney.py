"""A simulated kidney clinic, built so that the best number of matches differs between patients.

No real patient is in it, and it is no model of kidney disease.

- Most patients are stable, alike, and have noisy readings. Their nearest match is no better
  than their fiftieth, so averaging many, which cancels the noise, serves them best.
- The others decline smoothly along one of many rare courses, whose pace changes every half
  year. Only the handful on the same course know what comes next, so few matches serve them best.
"""

import numpy as np
import pandas as pd

MONTHS = np.arange(19)

_DECLINING = 0.25
_PER_COURSE = 8
_ATTENDANCE = 0.9


def simulated_kidney_cohort(size: int = 2002, seed: int = 1) -> pd.DataFrame:
    """A row per visit: `id`, `month` since referral, `egfr`, `albumin` and `diabetes`."""
    random = np.random.default_rng(seed)
    declines = np.arange(size) < _DECLINING * size
    stable = random.normal(45, 6, (size, 1)) * np.exp(random.normal(0, 0.15, (size, len(MONTHS))))
    course = _courses(random, size)[np.arange(size) // _PER_COURSE]
    egfr = np.where(declines[:, None], course * np.exp(random.normal(0, 0.01, course.shape)), stable)
    albumin = random.normal(4.0 - 0.3 * declines, 0.3)[:, None] + random.normal(0, 0.2, egfr.shape)
    diabetes = random.random(size) < np.where(declines, 0.6, 0.3)

    patient, month = np.nonzero((random.random(egfr.shape) < _ATTENDANCE) | (MONTHS == 0))
    return pd.DataFrame(
        {
            "id": [f"simulated-{number + 1}" for number in patient],
            "month": month,
            "egfr": egfr[patient, month].round(1),
            "albumin": albumin[patient, month].round(1),
            "diabetes": np.where(diabetes[patient], "yes", "no"),
        }
    )


def _courses(random: np.random.Generator, count: int) -> np.ndarray:
    """(count, months): from an eGFR of 20 to 90, losing up to 12% a month."""
    loss = random.uniform(0, 0.12, (count, 3)).repeat(6, axis=1)
    return random.uniform(20, 90, (count, 1)) * np.exp(-np.cumulative_sum(loss, axis=1, include_initial=True))
