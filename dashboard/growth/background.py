"""What is known of a child besides its visits: gestation, birth weight and the parents' heights."""

from dataclasses import dataclass

import numpy as np

from dashboard.growth.ages import DAYS_PER_YEAR
from dashboard.growth.child import BIRTH_WEIGHT, FATHER_HEIGHT, GESTATION, MOTHER_HEIGHT, Child
from dashboard.growth.records import FEMALE, MALE, Records, sex_code
from dashboard.growth.references import ReferenceName, reference_for
from dashboard.matching.arrays import Floats

ADULT_AGE = 19.0

POSSIBLE = {
    GESTATION: ("gestation", 21, 45, "weeks"),
    BIRTH_WEIGHT: ("birth weight", 0.2, 8, "kg"),
    MOTHER_HEIGHT: ("mother's height", 100, 230, "cm"),
    FATHER_HEIGHT: ("father's height", 100, 240, "cm"),
}


def covariate(records: Records, name: str) -> Floats:
    """A number per person; NaN where it is unknown or cannot be true.

    A birth is taken to be at term unless the record says otherwise, and a weight on the day of birth
    is the birth weight. So formats that state these and formats that imply them give one forecast.
    """
    values = records.covariates.get(name, np.full(len(records), np.nan))
    if name not in POSSIBLE:
        return values
    implied = np.full(len(records), 40.0 if name == GESTATION else np.nan)
    if name == BIRTH_WEIGHT and records.axis.is_age and (weights := records.observations.get("weight")):
        at_birth = weights.take(weights.age == 0)
        np.fmax.at(implied, at_birth.person, at_birth.value)
    _, low, high, _ = POSSIBLE[name]
    values = np.where(np.isnan(values), implied, values)
    return np.where((values >= low) & (values <= high), values, np.nan)


def covariate_label(name: str) -> str:
    return POSSIBLE[name][0] if name in POSSIBLE else name.replace("_", " ")


def impossible_covariates(records: Records) -> dict[int, str]:
    """A message for each person who has one."""
    return {
        int(person): f"A {label} of {values[person]:g} {unit} is not possible: expected {low} to {high}."
        for name, (label, low, high, unit) in POSSIBLE.items()
        if (values := records.covariates.get(name)) is not None
        for person in np.flatnonzero((values < low) | (values > high))
    }


def prematurity(records: Records) -> Floats:
    """The years to subtract from each person's age: up to 280 days for a birth before 37 weeks.

    It applies at every age, because stopping at some birthday would put a jump in the curve.
    """
    weeks = covariate(records, GESTATION)
    return np.where((weeks < 37) & records.axis.is_age, np.round(280 - 7 * weeks) / DAYS_PER_YEAR, 0.0)


@dataclass(frozen=True)
class TargetHeight:
    """The adult height expected from the parents', with the band that holds 9 children in 10."""

    z: float
    value: float
    lower: float
    upper: float
    lower_z: float
    upper_z: float


def target_height(child: Child, reference: ReferenceName) -> TargetHeight | None:
    """Wright and Cheetham 1999: half the parents' mean z-score, give or take 1.4."""
    records, chart = Records.of(child), reference_for(reference, "height")
    heights = [covariate(records, name)[0] for name in (MOTHER_HEIGHT, FATHER_HEIGHT)]
    z = 0.5 * float(chart.z(heights, ADULT_AGE, [FEMALE, MALE]).mean())
    if np.isnan(z) or child.sex is None:
        return None
    value, lower, upper = chart.value([z, z - 1.4, z + 1.4], ADULT_AGE, sex_code(child.sex)).tolist()
    return TargetHeight(z, value, lower, upper, z - 1.4, z + 1.4)
