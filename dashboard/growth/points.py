"""One child's measurements, each with its z-score and whether it can be used."""

import math
from dataclasses import dataclass

from dashboard.growth.child import Child
from dashboard.growth.measures import WEIGHT, Measure
from dashboard.growth.records import Records
from dashboard.growth.scales import Scale
from dashboard.growth.screening import Status, screen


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
    known = _points(records.until(now), scale)
    return known + _points(records, scale)[len(known) :]


def _points(records: Records, scale: Scale) -> list[Point]:
    found = screen(records, scale)
    columns = (column.tolist() for column in (found.age, found.time, found.value, found.z, found.status))
    return [
        Point(scale.measure, age, time, value, z if math.isfinite(z) else None, Status(status))
        for age, time, value, z, status in zip(*columns, strict=True)
    ]
