"""Choose the cohort, and the forecast age where none was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from dashboard.cohorts.cohort import MIN_DONORS, Cohort
from dashboard.cohorts.panel import Panel
from dashboard.errors import InputError
from dashboard.forecasting.caching import remembered
from dashboard.forecasting.eligibility import Candidates
from dashboard.forecasting.refusals import OutOfReach, check_reach, not_covered, unusable, what_would_work
from dashboard.forecasting.settings import Settings
from dashboard.forecasting.targets import Targets
from dashboard.growth.ages import Axis
from dashboard.growth.child import Child
from dashboard.growth.records import Records, measure_named

_MILESTONES = ((0.6, 1.0), (1.6, 2.0), (17.0, 18.0))
"""A child younger than the first age is by default forecast at the second."""


def panels_for(cohorts: Sequence[Cohort], axis: Axis, settings: Settings) -> list[tuple[Cohort, Panel]]:
    """The cohorts that could serve at all; there is at least one."""
    named = [cohort for cohort in cohorts if settings.donors in (None, cohort.about.name)]
    if not named:
        names = ", ".join(cohort.about.name for cohort in cohorts)
        raise InputError(f"There is no cohort named '{settings.donors}'. There are: {names}.", "donors")
    alike = [cohort for cohort in named if cohort.axis == axis]
    found = [
        (cohort, panel) for cohort in alike if (panel := cohort.panel(settings.measure, settings.reference))
    ]
    if found:
        return found
    label = measure_named(settings.measure, axis).in_sentence
    if any(settings.measure in cohort.measures for cohort in alike):
        sexless = axis.is_age and not any(cohort.knows_sex for cohort in alike)
        needed = (
            f"{MIN_DONORS} with repeated {label} values{' and a known sex' if sexless else ''} are needed"
        )
        raise OutOfReach(f"Too few donors: {needed}.", "donors")
    lacking = f"{named[0].about.title} has no" if len(named) == 1 else "No cohort has"
    others = ", ".join(sorted({name for cohort in alike for name in cohort.measures}))
    message = f"{lacking} {label} by {axis.column or 'age'}."
    raise OutOfReach(f"{message} Measures on offer: {others}." if others else message, "measure")


@dataclass(frozen=True)
class Offer:
    """What one cohort can do for one target."""

    targets: Targets
    row: int
    candidates: Candidates

    @classmethod
    def of(cls, targets: Targets, row: int, settings: Settings) -> Self:
        return cls(targets, row, targets.candidates(row, settings))

    @property
    def shift(self) -> float:
        return float(self.targets.shift[self.row])

    @property
    def is_covered(self) -> bool:
        return bool(self.targets.people.series.counts[self.row])

    @property
    def ages(self) -> tuple[float, ...]:
        return self.candidates.supported(self.shift) if self.is_covered else ()

    def count(self, age: float) -> int:
        return len(self.candidates.at(age - self.shift)) if self.is_covered else 0


def best_offer(offers: Sequence[Offer], age: float) -> Offer:
    """The one with the most eligible donors. Raises if that is too few."""
    best = max(offers, key=lambda offer: (offer.count(age), offer.is_covered))
    if best.count(age) < MIN_DONORS:  # Explain by the cohort that comes closest.
        best = min(
            offers, key=lambda o: (not o.is_covered, min((abs(a - age) for a in o.ages), default=1e99))
        )
    if not best.is_covered:
        raise not_covered(best.candidates)
    check_reach(best.candidates, best.shift, age)
    return best


def supported_ages(offers: Sequence[Offer]) -> list[float]:
    """Raises if there is none."""
    if ages := sorted({age for offer in offers for age in offer.ages}):
        return ages
    offer = max(offers, key=lambda offer: offer.is_covered)
    if not offer.is_covered:
        raise not_covered(offer.candidates)
    axis = offer.candidates.cohort.axis
    raise OutOfReach(
        f"Too few donors: fewer than {MIN_DONORS} comparable {axis.people} were measured both by "
        f"{axis.words(offer.candidates.now + offer.shift)} and at any one later {axis.column or 'age'}. "
        f"{what_would_work(offer.candidates, offer.shift)}",
        "donors",
    )


def default_age(offers: Sequence[Offer]) -> float:
    ages, candidates = supported_ages(offers), offers[0].candidates
    first, last = candidates.panel.span
    wanted = candidates.now + (last - first) / 7
    if candidates.cohort.axis.is_age:
        wanted = next((age for below, age in _MILESTONES if candidates.now < below), candidates.now + 2)
    return min(ages, key=lambda age: abs(age - wanted))


def offers_for(child: Child, cohorts: Sequence[Cohort], settings: Settings) -> tuple[Offer, ...]:
    prepared = _prepared(child, tuple(panels_for(cohorts, child.axis, settings)), settings.now)
    return tuple(Offer.of(targets, 0, settings) for targets in prepared)


@remembered(lambda _: 0, key=lambda child, *rest: (child.model_dump_json(), *rest))
def _prepared(child: Child, panels: tuple[tuple[Cohort, Panel], ...], now: float | None) -> list[Targets]:
    records = Records.of(child)
    if errors := unusable(records, panels[0][1].scale, now):
        raise errors[0]
    return [Targets.of(records, cohort, panel, now) for cohort, panel in panels]
