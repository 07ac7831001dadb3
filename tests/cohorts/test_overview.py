import numpy as np
import pandas as pd
import pytest

from dashboard import api
from dashboard.cohorts import overview
from dashboard.cohorts.overview import Overview
from dashboard.cohorts.public import shipped
from dashboard.paths import DATA
from tests.cohorts.making import clinic


@pytest.mark.parametrize(
    ("name", "measure", "column", "time", "step"),
    [
        ("berkeley", "height", "height_cm", "age_years", 1),
        ("pbcseq", "bilirubin_mg_dl", "bilirubin_mg_dl", "month", 6),
    ],
)
def test_follow_up_and_curves_are_those_of_the_file(name, measure, column, time, step):
    table, found = (
        pd.read_csv(DATA / f"cohorts/{name}.csv", dtype={"id": str}),
        Overview.of(shipped(name), measure),
    )
    for at, measured, followed in zip(found.times, found.measured, found.followed, strict=True):
        later = table[table[time] >= at - step / 2]
        assert (measured, followed) == (later[later[time] < at + step / 2].id.nunique(), later.id.nunique())
    assert len(found.curves) == overview.CURVES
    for curve in found.curves:
        assert curve.value.tolist() == table[table.id == curve.label][column].tolist()


def test_a_large_cohort_is_estimated_from_a_bounded_sample(monkeypatch):
    cohort = api.load_donors(clinic(3000).sample(frac=0.7, random_state=1))
    exact = Overview.of(cohort, "bmi")
    monkeypatch.setattr(overview, "MOST_VALUES", 4000)
    estimate = Overview.of(cohort, "bmi")
    assert estimate.sampled < 1000 < exact.sampled
    assert estimate.measured == pytest.approx(exact.measured, rel=0.08)


def test_mistakes_do_not_stretch_the_axes():
    table = clinic(400)
    table.loc[::40, "weight_kg"] *= 1000
    table.loc[5, "date"] = "2091-01-01"
    found = Overview.of(api.load_donors(table), "weight")
    assert (found.in_months, found.times[-1]) == (True, 24)
    assert max(curve.value.max() for curve in found.curves) < 25


def test_long_series_are_thinned_and_may_start_before_zero():
    hours = np.arange(-100, 400)
    table = pd.DataFrame(
        {"id": np.repeat(range(25), 500), "hour": np.tile(hours, 25), "level": np.arange(12_500) % 7}
    )
    found = Overview.of(api.load_donors(table, time="hour"), "level")
    assert {(len(c.time), c.time[0], c.time[-1]) for c in found.curves} == {
        (overview.CURVE_POINTS, -100, 399)
    }
    assert set(found.measured) == {25}
