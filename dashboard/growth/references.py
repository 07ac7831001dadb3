"""WHO and CDC growth references: from a measurement to its z-score, and back."""

import csv
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from dashboard.growth.ages import DAYS_PER_YEAR
from dashboard.growth.measures import BMI, GROWTH_MEASURES, Measure
from dashboard.growth.records import MALE, SEXES
from dashboard.imports import ONE_IMPORT_AT_A_TIME
from dashboard.matching.arrays import Floats, Mask
from dashboard.paths import DATA

ReferenceName = Literal["who", "cdc"]
REFERENCES: dict[ReferenceName, str] = {"who": "WHO 2006 and 2007", "cdc": "CDC 2000 (WHO under 2 years)"}

STANDING_FROM_DAY = 731
_LAST_DAILY_DAY = 1826
_SEX_OFFSET = 100_000
"""Both sexes share one sorted table, the boys' days shifted by this much."""
_Z95 = NormalDist().inv_cdf(0.95)
_CDC_MAX_Z = 8.21


def whole_days(years: Any) -> Floats:
    """Halves go up; the small extra keeps that true after a trip through floating point."""
    return np.floor(np.asarray(years) * DAYS_PER_YEAR + 0.5 + 1e-7)


def centile_words(z: float) -> str:
    """Whole centiles, with a decimal in the tails."""
    centile = 100 * NormalDist().cdf(z)
    if not 0.1 <= centile <= 99.9:
        return "<0.1" if z < 0 else ">99.9"
    return f"{centile:.0f}" if 1 <= centile <= 99 else f"{centile:.1f}"


@dataclass(frozen=True, eq=False)
class Reference:
    """One measure's chart. Ages are in years, sex is a code; NaN answers for what it does not cover."""

    name: ReferenceName
    measure: Measure
    days: Floats
    lms: Floats
    """(3, rows)"""
    straightened: bool = False
    """CDC's weight curve reaches infinity near z = 3.5, and so would a range around a heavy child's
    forecast. It is therefore modelled along its tangent from z = 2."""

    @property
    def last_age(self) -> float:
        return float(self.days[-1] - _SEX_OFFSET) / DAYS_PER_YEAR

    def z(self, value: Any, age: Any, sex: Any) -> Floats:
        """On the scale that is modelled, which `published` turns into the one that is shown."""
        lms, value = self._lms(age, sex), np.asarray(value, float)
        power, median, spread = lms
        with np.errstate(invalid="ignore", over="ignore", divide="ignore"):
            z = np.expm1(power * np.log(np.where(value > 0, value, np.nan) / median)) / (power * spread)
        if self.measure.linear_tails:
            beyond, edge, start, step = self._tail(z, lms, age)
            z = np.where(beyond, edge + (value - start) / step, z)
        if self._is_extended:
            with ONE_IMPORT_AT_A_TIME:
                from scipy.special import ndtr, ndtri

            share = 0.1 * ndtr((_at(_Z95, lms) - value) / _cdc_sigma(age, sex))
            z = np.where(self._is_cdc(age) & (z >= _Z95), np.minimum(-ndtri(share), _CDC_MAX_Z), z)
        return z

    def value(self, z: Any, age: Any, sex: Any) -> Floats:
        lms, z = self._lms(age, sex), np.asarray(z, float)
        value = _at(z, lms)
        if self.measure.linear_tails:
            beyond, edge, start, step = self._tail(z, lms, age)
            value = np.where(beyond, start + (z - edge) * step, value)
        if self._is_extended:
            with ONE_IMPORT_AT_A_TIME:
                from scipy.special import ndtr, ndtri

            extended = _at(_Z95, lms) - _cdc_sigma(age, sex) * ndtri(np.minimum(10 * ndtr(-z), 0.5))
            value = np.where(self._is_cdc(age) & (z >= _Z95), extended, value)
        return value

    def published(self, z: Any, age: Any, sex: Any) -> Floats:
        """The z-score that the reference itself gives. It differs only for CDC weight above +2."""
        return self._as_published.z(self.value(z, age, sex), age, sex) if self.straightened else np.asarray(z)

    def modelled(self, z: Any, age: Any, sex: Any) -> Floats:
        """The inverse of `published`."""
        return self.z(self._as_published.value(z, age, sex), age, sex) if self.straightened else np.asarray(z)

    @property
    def _as_published(self) -> "Reference":
        return replace(self, straightened=False)

    def _tail(self, z: Floats, lms: Floats, age: Any) -> tuple[Mask, Floats, Floats, Floats]:
        """Where a straight line replaces the LMS curve: from which z and value, and in what steps."""
        is_cdc, edge = self._is_cdc(age), np.where(z < 0, -3.0, 3.0)
        edge = np.where(is_cdc, 2.0, edge)
        start = _at(edge, lms)
        who_step, tangent = np.abs(start - _at(edge * 2 / 3, lms)), start * lms[2] / (1 + 2 * lms[0] * lms[2])
        beyond = np.where(is_cdc, self.straightened & (z > 2), np.abs(z) > 3)
        return beyond, edge, start, np.where(is_cdc, tangent, who_step)

    @property
    def _is_extended(self) -> bool:
        return self.name == "cdc" and self.measure == BMI

    def _is_cdc(self, age: Any) -> Any:
        return np.logical_and(self.name == "cdc", whole_days(age) >= STANDING_FROM_DAY)

    def _lms(self, age: Any, sex: Any) -> Floats:
        whole, exact = whole_days(age), np.asarray(age) * DAYS_PER_YEAR
        last = self.days[-1] - _SEX_OFFSET
        covered = (whole >= 0) & (exact <= last + 0.5 + 1e-7) & (np.asarray(sex) >= 0)
        day = np.where((whole <= _LAST_DAILY_DAY) & ~self._is_cdc(age), whole, exact)
        place = np.where(covered, np.minimum(day, last) + _SEX_OFFSET * np.asarray(sex, float), np.nan)
        power, median, spread = (np.interp(place, self.days, column) for column in self.lms)
        return np.array([np.where(power == 0, 1e-9, power), median, spread])


def _at(z: Any, lms: Floats) -> Floats:
    power, median, spread = lms
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        return median * np.exp(np.log1p(power * spread * z) / power)


def _cdc_sigma(age: Any, sex: Any) -> Floats:
    """The scale of CDC's half-normal extension above the 95th BMI centile (Wei et al. 2020)."""
    years = np.asarray(age)
    boys, girls = 0.3728 + 0.5196 * years - 0.0091 * years**2, 0.8334 + 0.3712 * years - 0.0011 * years**2
    return np.where(np.asarray(sex) == MALE, boys, girls)


def _rows(file: str, measure: str) -> Floats:
    """(rows, 5): sex code, age in days, L, M, S."""
    header, *lines = (DATA / "references" / f"{file}.csv").read_text("ascii").splitlines()
    days = DAYS_PER_YEAR / 12 if "month" in header else 1
    rows = csv.reader(line for line in lines if line.startswith(measure))
    table = np.array([(SEXES.index(row[1]), *map(float, row[2:])) for row in rows]).reshape(-1, 5)
    return table * [1, days, 1, 1, 1]


@cache
def reference_for(name: ReferenceName, measure: str) -> Reference:
    early, late = _rows("who2006", measure), _rows("who2007" if name == "who" else "cdc2000", measure)
    if name == "cdc":
        # CDC's rows are half a month either side of the second birthday; begin exactly at the switch.
        switch = STANDING_FROM_DAY - 0.5
        own = [late[late[:, 0] == sex] for sex in (0, 1)]
        first = [[np.interp(switch, rows[:, 1], column) for column in rows.T] for rows in own]
        early, late = early[early[:, 1] < switch], np.vstack([first, late[late[:, 1] > switch]])
    table = np.vstack([early, late])
    days = table[:, 1] + _SEX_OFFSET * table[:, 0]
    order = np.argsort(days)
    return Reference(
        name,
        GROWTH_MEASURES[measure],
        days[order],
        table[order, 2:].T.copy(),
        (name, measure) == ("cdc", "weight"),
    )
