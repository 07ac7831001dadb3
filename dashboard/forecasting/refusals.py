"""Why a target cannot be forecast, in words that say what would work."""

from dataclasses import replace

import numpy as np

from dashboard.cohorts.cohort import MIN_DONORS
from dashboard.errors import InputError
from dashboard.forecasting.eligibility import Candidates
from dashboard.growth.background import impossible_covariates
from dashboard.growth.records import UNKNOWN, Records
from dashboard.growth.references import REFERENCES, Reference, reference_for
from dashboard.growth.scales import Scale
from dashboard.growth.screening import Status, screen
from dashboard.matching.arrays import SAME_TIME


class OutOfReach(InputError):
    """The target is fine, but these donors cannot answer. Another cohort might."""


def unusable(records: Records, scale: Scale, now: float | None) -> dict[int, InputError]:
    """The people whom no cohort could forecast."""
    points, label, axis = screen(records, scale), scale.measure.in_sentence, records.axis
    used = points.status == Status.USED
    in_time = used if now is None else used & (points.age <= now + SAME_TIME)
    errors = {person: InputError(message) for person, message in impossible_covariates(records).items()}
    for person in np.setdiff1d(np.arange(len(records)), points.person[in_time]).tolist():
        own = slice(*np.searchsorted(points.person, [person, person + 1]))
        if scale.measure.has_reference and records.sex[person] == UNKNOWN:
            error = InputError("The sex is not given. Say which chart to use: girls' or boys'.", "sex")
        elif own.start == own.stop:
            error = InputError(f"There is no {label} measurement for this {axis.person}.", "measure")
        elif used[own].any() and now is not None:
            first = axis.words(points.age[own][used[own]][0])
            error = InputError(
                f"There is no usable {label} by {axis.words(now)}; the first is at {first}.", "now"
            )
        else:
            reasons = "; ".join(Status(status).reason for status in np.unique(points.status[own]))
            ending = f" {reference_end(scale)}" if Status.PAST_REFERENCE in points.status[own] else ""
            error = InputError(f"No {label} measurement can be used: {reasons}.{ending}", "measurements")
        errors[person] = error
    return errors


def reference_end(scale: Scale) -> str:
    assert isinstance(scale, Reference)
    end = f"{REFERENCES[scale.name]} gives {scale.measure.in_sentence} up to {scale.last_age:.0f} years"
    (other,) = (reference_for(name, scale.measure.name) for name in REFERENCES if name != scale.name)
    further = f"; the {other.name.upper()} reference goes to {other.last_age:.0f}"
    return f"{end}{further if other.last_age > scale.last_age else ''}."


def check_reach(candidates: Candidates, shift: float, age: float) -> None:
    """Raises unless enough donors are eligible at the uncorrected `age`."""
    axis, scale, title = candidates.cohort.axis, candidates.panel.scale, candidates.cohort.about.title
    if age - shift <= candidates.now + SAME_TIME:
        now = axis.words(candidates.now + shift)
        raise InputError(
            f"The forecast at {axis.words(age)} must lie after now, which is {now}.", "forecast_age"
        )
    if isinstance(scale, Reference) and np.isnan(scale.value(0, age - shift, 0)):
        raise InputError(reference_end(scale), "forecast_age")
    if (count := len(candidates.at(age - shift))) < MIN_DONORS:
        raise OutOfReach(
            f"Too few donors: {title} has {count} comparable {axis.person if count == 1 else axis.people} "
            f"measured by {axis.words(candidates.now + shift)} and again around {axis.words(age)}, "
            f"and {MIN_DONORS} are needed. {what_would_work(candidates, shift)}",
            "forecast_age",
        )


def what_would_work(candidates: Candidates, shift: float) -> str:
    axis, ages = candidates.cohort.axis, candidates.supported(shift)
    if not ages and replace(candidates, sex=None, preterm=None).supported(shift):
        return "There would be enough without exact matching on sex or preterm birth."
    if not ages:
        return "Another cohort may have enough."
    if len(ages) <= 6:
        return f"These would work: {', '.join(map(axis.words, ages))}."
    return f"Its donors reach from {axis.words(ages[0])} to {axis.words(ages[-1])}."


def not_covered(candidates: Candidates) -> OutOfReach:
    about, start = candidates.cohort.about, candidates.cohort.axis.words(candidates.panel.span[0])
    return OutOfReach(f"{about.title} begins at {start}, later than these measurements.", "donors")
