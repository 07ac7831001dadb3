"""From what the controls ask for to what the donors can give, with the choices that remain open."""

from dataclasses import dataclass, field
from typing import Any

from dashboard.cohorts.catalogue import Catalogue
from dashboard.cohorts.cohort import Cohort
from dashboard.cohorts.public import DOWNLOADS
from dashboard.errors import InputError
from dashboard.forecasting.caching import remembered
from dashboard.forecasting.choosing import default_age, offers_for, supported_ages
from dashboard.forecasting.forecast import Forecast, forecast
from dashboard.forecasting.refusals import OutOfReach
from dashboard.forecasting.settings import Settings
from dashboard.growth.background import prematurity
from dashboard.growth.child import Child
from dashboard.growth.measures import GROWTH_MEASURES
from dashboard.growth.records import Records, measure_named
from dashboard.growth.screening import measures_in
from dashboard.matching.arrays import SAME_TIME


@dataclass
class Resolved:
    """Filled in as far as possible; `problem` says why there is no `forecast`."""

    child: Child
    measures: list[str]
    shift: float
    measure: str = "height"
    cohorts: list[Cohort] = field(default_factory=list)
    donors: str | None = None
    nows: list[float] = field(default_factory=list)
    now: float | None = None
    ages: list[float] = field(default_factory=list)
    forecast: Forecast | None = None
    problem: str | None = None
    lacks_only_donors: bool = True

    @property
    def helpful_download(self) -> str | None:
        """A public cohort, not yet here, that would reach later ages."""
        if not (self.child.axis.is_age and self.lacks_only_donors and self.donors is None):
            return None
        reached, here = max(self.ages, default=self.now or 0), {cohort.about.name for cohort in self.cohorts}
        for name, download in DOWNLOADS.items():
            if name not in here and reached < download.reach.get(self.measure, 0):
                return name
        return None


def resolve(child: Child, wished: dict[str, Any], span: bool, catalogue: Catalogue) -> Resolved:
    """A measure, cohort or age that does not apply to this child gives way to the nearest that does."""
    found = Resolved(child, *_overview(child))
    try:
        settings = Settings.parse(child.axis, **wished)
        found.measure = (
            settings.measure if settings.measure in found.measures else [*found.measures, "height"][0]
        )
        found.cohorts = [cohort for cohort in catalogue.cohorts() if cohort.axis == child.axis]
        if any(cohort.about.name == settings.donors for cohort in found.cohorts):
            found.donors = settings.donors
        source = "weight" if found.measure == "bmi" else found.measure
        found.nows = sorted({m.age for m in child.measurements if m.measure in (source, found.measure)})
        if found.nows:
            known = [age for age in found.nows if settings.now is None or age <= settings.now + SAME_TIME]
            found.now = max(known, default=found.nows[0])
        # At the last visit, leave now to the default, which passes over a measurement that is left out.
        now = None if found.now == max(found.nows, default=None) else found.now
        settings = settings.but(measure=found.measure, donors=found.donors, now=now)

        cohorts = found.cohorts or catalogue.cohorts()
        offers = offers_for(child, cohorts, settings)
        found.ages, wish = supported_ages(offers), settings.forecast_age
        age = default_age(offers) if wish is None else min(found.ages, key=lambda age: abs(age - wish))
        found.forecast = forecast(
            child, cohorts, settings.but(forecast_age=age, span_from=found.now if span else None)
        )
    except InputError as error:
        found.problem, found.lacks_only_donors = str(error), isinstance(error, OutOfReach)
    return found


def measure_labels(found: Resolved) -> dict[str, str]:
    return {name: measure_named(name, found.child.axis).label for name in found.measures or [found.measure]}


@remembered(lambda _: 0, key=Child.model_dump_json)
def _overview(child: Child) -> tuple[list[str], float]:
    records = Records.of(child)
    names = measures_in(records)
    usual = [name for name in GROWTH_MEASURES if name in names]
    return usual + sorted(set(names) - set(usual)), float(prematurity(records)[0])
