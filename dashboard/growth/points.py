"""One child's measurements, each with its z-score and whether it can be used."""

import math
from dataclasses import dataclass

from dashboard.growth.child import Child
from dashboard.growth.measures import WEIGHT, Measure
from dashboard.growth.records import Records
from dashboard.growth.scales import Scale
from dashboard.growth.screening import Screened, Status, screen
from dashboard.matching.arrays import Ints


@dataclass(frozen=True)
class Point:
    measure: Measure
    age: float
    time: float
    """Age corrected for gestation."""
    value: float
    z: float | None
    status: Status

    @property
    def problem(self) -> str | None:
        if self.status == Status.USED:
            return None
        in_grams = self.measure == WEIGHT and self.status == Status.IMPLAUSIBLE and self.value > 400
        return self.status.reason + (" (is it in grams?)" if in_grams else "")


def points_of(child: Child, scale: Scale, now: float = math.inf) -> list[Point]:
    """In order of age. Those up to `now` are judged without looking at the later ones."""
    records = Records.of(child)
    known, whole = (points_in(screen(each, scale), each, scale) for each in (records.until(now), records))
    return known + whole[len(known) :]


def points_in(
    found: Screened, records: Records, scale: Scale, rows: Ints | slice = slice(None)
) -> list[Point]:
    z = scale.published(found.z[rows], found.time[rows], records.sex[found.person[rows]])
    columns = (found.age[rows], found.time[rows], found.value[rows], z, found.status[rows])
    return [
        Point(scale.measure, age, time, value, z if math.isfinite(z) else None, Status(status))
        for age, time, value, z, status in zip(*(column.tolist() for column in columns), strict=True)
    ]
