"""From measurements to z-scores under the clinical rules, the same for targets and donors."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from dashboard.growth.background import prematurity
from dashboard.growth.measures import BMI, HEIGHT, WEIGHT, Measure
from dashboard.growth.records import LYING, STANDING, UNKNOWN, Observations, Records
from dashboard.growth.references import STANDING_FROM_DAY, Reference, reference_for, whole_days
from dashboard.growth.scales import Scale
from dashboard.matching.arrays import Floats, Ints, Mask, Series

_LYING_EXCESS_CM = 0.7
_BLOCK = 500_000
"""Values standardised at once, which bounds the memory that a national cohort needs."""


class Status(IntEnum):
    USED = 0
    NO_SEX = 1
    BEFORE_TERM = 2
    PAST_REFERENCE = 3
    IMPLAUSIBLE = 4
    INCONSISTENT = 5

    @property
    def reason(self) -> str:
        return (
            "used",
            "the sex is unknown",
            "before term, where the reference has no values",
            "past the last age of the reference",
            "implausibly high or low",
            "does not fit the measurements next to it",
        )[self]

    @property
    def can_be_confirmed(self) -> bool:
        return self in (Status.IMPLAUSIBLE, Status.INCONSISTENT)


@dataclass(frozen=True, eq=False)
class Screened:
    """Every value of one measure, sorted by person and age, with what became of it."""

    person: Ints
    age: Floats
    time: Floats
    """Age corrected for gestation."""
    value: Floats
    """As measured."""
    z: Floats
    status: Ints

    def series(self, people: int) -> Series:
        """The used values, with repeats of one day averaged."""
        used = self.status == Status.USED
        person, time, z = self.person[used], self.time[used], self.z[used]
        first = np.flatnonzero((np.diff(person, prepend=-1) != 0) | (np.diff(time, prepend=0) != 0))
        if len(first) < len(z):
            z = np.add.reduceat(z, first) / np.diff(first, append=len(z))
        return Series.of(person[first], time[first], z, people)


def measures_in(records: Records) -> list[str]:
    """The names of all measures that the records hold or imply."""
    names = [name for name, found in records.observations.items() if len(found.age)]
    implied = records.axis.is_age and {HEIGHT.name, WEIGHT.name} <= set(names) and BMI.name not in names
    return [*names, BMI.name] if implied else names


def screen(records: Records, scale: Scale) -> Screened:
    measure = scale.measure
    found = records.observations.get(measure.name)
    if found is None:
        found = _derived_bmi(records) if measure == BMI else Observations.of([], [], [])
    found = found.in_order()
    time, sex = found.age - prematurity(records)[found.person], records.sex[found.person]
    value = _as_charted(found, time) if measure == HEIGHT else found.value
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(time) + 1, _BLOCK)]
    z = np.concatenate([scale.z(value[block], time[block], sex[block]) for block in blocks])

    low, high = measure.plausible_z
    plausible = np.isfinite(z) & (found.confirmed | ((z >= low) & (z <= high)))
    status = np.where(plausible, Status.USED, Status.IMPLAUSIBLE).astype(np.int8)
    if isinstance(scale, Reference):
        status[np.isnan(z) & (time > scale.last_age)] = Status.PAST_REFERENCE
        status[whole_days(time) < 0] = Status.BEFORE_TERM
        status[sex == UNKNOWN] = Status.NO_SEX
        used = np.flatnonzero(status == Status.USED)
        odd = used[_misfits(measure, found.person[used], time[used], value[used], z[used])]
        status[odd[~found.confirmed[odd]]] = Status.INCONSISTENT
    return Screened(found.person, found.age, time, found.value, z, status)


def _as_charted(heights: Observations, time: Floats) -> Floats:
    """The charts show lying length before day 731 and standing height from then."""
    early = whole_days(time) < STANDING_FROM_DAY
    too_low, too_high = early & (heights.position == STANDING), ~early & (heights.position == LYING)
    return heights.value + _LYING_EXCESS_CM * (too_low.astype(float) - too_high)


def _derived_bmi(records: Records) -> Observations:
    """From each weight and the usable height of the same day."""
    chart = reference_for("cdc", HEIGHT.name)  # It reaches the highest age.
    heights = screen(records, chart).series(len(records))
    weights = records.observations.get(WEIGHT.name)
    if weights is None or not len(heights.time):
        return Observations.of([], [], [])
    days = heights.person * 1e5 + whole_days(heights.time)
    wanted = weights.person * 1e5 + whole_days(weights.age - prematurity(records)[weights.person])
    place = np.minimum(np.searchsorted(days, wanted), len(days) - 1)
    paired = days[place] == wanted
    weights, place = weights.take(paired), place[paired]
    metres = chart.value(heights.z[place], heights.time[place], records.sex[weights.person]) / 100
    return Observations.of(weights.person, weights.age, weights.value / metres**2, UNKNOWN, weights.confirmed)


def _misfits(measure: Measure, person: Ints, time: Floats, value: Floats, z: Floats) -> Ints:
    """The points that cannot follow from their neighbours.

    Two successive points clash if the child shrinks, or changes by more SD than children do in that
    time. The one further from the points around them is the misfit, provided that the series runs
    on without it: a lasting change of level is real growth.
    """

    def clash(first: Ints, second: Ints) -> Mask:
        gain, elapsed = value[second] - value[first], np.log((time[second] + 0.25) / (time[first] + 0.25))
        steady = np.isfinite(measure.max_loss) & (time[first] >= 2)
        jump = np.abs(z[second] - z[first]) > np.where(steady, 1.5, 3.0) + 5 * elapsed
        loss = np.where(elapsed == 0, np.abs(gain), -gain) > measure.max_loss
        return (person[first] == person[second]) & (jump | loss)

    left = np.flatnonzero(clash(np.arange(len(z) - 1), np.arange(1, len(z))))
    right = left + 1
    before, after = np.maximum(left - 1, 0), np.minimum(right + 1, len(z) - 1)
    has_before = (before < left) & (person[before] == person[left])
    has_after = (after > right) & (person[after] == person[right])
    around = (z[before] * has_before + z[after] * has_after) / np.maximum(has_before * 1 + has_after, 1)
    blame_left = np.abs(z[left] - around) > np.abs(z[right] - around)
    remains = np.where(blame_left, has_before & clash(before, right), has_after & clash(left, after))
    return np.where(blame_left, left, right)[~remains]
