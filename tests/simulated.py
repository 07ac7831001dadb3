"""Simulated children. Their z-scores wander smoothly, by a process that is not the product's model."""

import numpy as np
import pandas as pd

from dashboard.cohorts.cohort import About, Cohort
from dashboard.growth.child import Child, Measurement
from dashboard.growth.records import Observations, Records
from dashboard.growth.references import reference_for

CLINIC_AGES = np.array([0, 1, 2, 3, 6, 9, 12, 15, 18, 24]) / 12


def infants(size, seed=0):
    """Ten clinic visits each, a few days early or late."""
    random = np.random.default_rng(seed)
    ages = CLINIC_AGES + random.normal(0, 1, (size, 10)) * (0.008 + 0.02 * CLINIC_AGES) * (CLINIC_AGES > 0)
    return _measured(ages, np.ones(ages.shape, bool), random)


def irregular(size, seed=0):
    """Visits at any age up to 18, with gaps of years, heavy-tailed errors and a shifted mean."""
    random = np.random.default_rng(seed)
    ages = np.sort(18 * random.random((size, 14)) ** 1.4, axis=1)
    gap = random.uniform(1, 14, (size, 1))
    return _measured(ages, (ages < gap) | (ages > gap + random.uniform(0, 4, (size, 1))), random, offset=-0.4)


def _measured(ages, attended, random, offset=0.0):
    size, ages = len(ages), np.round(np.abs(ages) * 365.25) / 365.25
    sex, clock = random.integers(0, 2, size, np.int8), np.log(ages + 0.3)
    z = offset + 0.75 * random.normal(size=(size, 1)) + 0.13 * random.standard_t(6, ages.shape)
    for pace, weight in ((0.5, 0.6), (1.3, 0.45), (3, 0.25)):
        z += weight * random.normal(size=(size, 1)) * np.cos(pace * clock + random.uniform(0, 7, (size, 1)))
    heavy = 0.6 * z + 0.7 * random.normal(size=(size, 1)) + 0.2 * random.normal(size=z.shape)
    person, observations = np.nonzero(attended)[0], {}
    for name, scores, decimals in (("height", z, 1), ("weight", heavy, 2)):
        values = (
            reference_for("who", name).value(scores[attended], ages[attended], sex[person]).round(decimals)
        )
        observations[name] = Observations.of(person, ages[attended], values).take(np.isfinite(values))
    return Records(np.array([f"s{number}" for number in range(size)], object), sex, observations)


def cohort(records, name="simulated"):
    return Cohort.of(records, About(name, f"{name} (simulated)"))


def table(records):
    """As a clean table. The weights must be of the same visits as the heights."""
    heights, weights = records.observations["height"], records.observations["weight"]
    return pd.DataFrame(
        {
            "id": heights.person,
            "sex": pd.Categorical.from_codes(records.sex[heights.person], ["female", "male"]),
            "age_days": np.round(heights.age * 365.25).astype(int),
            "height_cm": heights.value,
            "weight_kg": weights.value,
        }
    )


def tracking(z, ages, sex="female", measure="height", **more):
    """A child who stays on one line of the WHO chart."""
    values = reference_for("who", measure).value(z, ages, int(sex == "male")).round(2).tolist()
    points = [
        Measurement(measure=measure, age=age, value=value) for age, value in zip(ages, values, strict=True)
    ]
    return Child(sex=sex, measurements=points, **more)
