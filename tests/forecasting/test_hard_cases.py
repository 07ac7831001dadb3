"""Targets and cohorts at the edge of what the model was made for."""

import numpy as np
import pandas as pd
import pytest

from dashboard import api
from dashboard.cohorts.cohort import About, Cohort
from dashboard.formats.options import ReadOptions
from dashboard.formats.reading import read_frame
from dashboard.growth.references import reference_for


def long_table(time_column, times, measure, values, **more):
    people, visits = values.shape
    columns = {
        "id": np.arange(people).repeat(visits),
        time_column: np.broadcast_to(times, values.shape).ravel(),
    }
    return pd.DataFrame(columns | {measure: values.ravel()} | more)


def test_a_rejected_latest_measurement_is_never_passed_over_in_silence():
    child = pd.DataFrame(
        {"id": "a", "sex": "f", "age_months": [1, 2, 4, 6], "weight_kg": [4.2, 5.1, 6.4, 3.4]}
    )
    warnings = api.match(child, measure="weight", forecast_age="9m").warnings
    assert "Left out: 3.4 kg at 6 months" in warnings[0]
    assert "this forecast does not apply" in warnings[1]
    row = api.batch(child, measure="weight", forecast_age="9m").iloc[0]
    assert (row.warnings, row.now) == (" ".join(warnings), pytest.approx(4 / 12))


def test_a_batch_says_who_lies_beyond_the_donors():
    heights = reference_for("who", "height").value([[0], [-3.8]], [0.1, 0.2, 0.3], 0)
    table = api.batch(
        long_table("age_years", [0.1, 0.2, 0.3], "height_cm", heights, sex="f"), forecast_age="9m"
    )
    assert ["measures less than" in warnings for warnings in table.warnings] == [False, True]


def test_severe_obesity_on_the_cdc_chart_gets_ordered_and_possible_ranges():
    random, ages, chart = np.random.default_rng(0), np.arange(8, 20.0), reference_for("cdc", "weight")
    z = random.normal(0.8, 0.9, (150, 1)) + random.normal(0, 0.15, (150, 12)).cumsum(axis=1)
    donors = long_table("age_years", ages, "weight_kg", chart.value(z, ages, 0), sex="f")
    child = pd.DataFrame({"sex": "f", "age_years": [10, 11, 12], "weight_kg": [80, 92, 104]})
    found = api.match(child, donors=donors, measure="weight", reference="cdc", forecast_age="16y").forecast
    ends = [found[name] for name in ("lower_95", "lower", "value", "upper", "upper_95")]
    assert [104, *ends, 230] == sorted([104, *ends, 230])
    assert found["z"] == pytest.approx(chart.published(chart.z(found["value"], 16, 0), 16, 0))


def test_rare_events_are_not_taken_for_typing_errors():
    random = np.random.default_rng(1)
    admissions = random.poisson(np.where(random.random((600, 1)) < 0.04, 0.8, 0.002), (600, 6))
    flags = (np.arange(3600) % 1500 == 7) * 1
    donors = long_table("year", np.arange(6), "admissions", admissions, transfused=flags)
    patient = pd.DataFrame({"year": [0, 1, 2, 3], "admissions": [0, 1, 2, 2]})
    result = api.match(patient, donors=donors, time="year", measure="admissions", forecast_age=4)
    assert result.measurements.left_out.isna().all()
    assert result.forecast["value"] > 0.2


def test_a_curved_recovery_is_followed_with_only_three_visits_each():
    random = np.random.default_rng(0)
    months = np.sort(random.uniform(0, 24, (1500, 3))).round(1)

    def recovery(month):
        return 120 - 70 * np.exp(-np.asarray(month) / 3)

    flexion = recovery(months) + random.normal(0, 5, (1500, 1)) + random.normal(0, 2, months.shape)
    patient = pd.DataFrame({"month": [1, 2], "flexion": recovery([1, 2])})
    donors = long_table("month", months, "flexion", flexion)
    found = api.match(patient, donors=donors, time="month", measure="flexion", forecast_age=6).forecast
    assert found["value"] == pytest.approx(recovery(6), abs=2.5)


@pytest.mark.parametrize("visits", [2, 3, 5])
def test_a_short_record_is_not_its_own_donor_where_ids_are_gone(visits):
    random = np.random.default_rng(2)
    values = random.normal(50, 5, (80, 1)) + random.normal(0, 2, (80, visits))
    table = long_table("week", np.arange(visits), "score", values.round(2))
    cohort = Cohort.of(read_frame(table, ReadOptions(time_column="week")), About("a", "a"), shows_ids=False)
    options = {"time": "week", "measure": "score", "now": 0, "forecast_age": visits - 1}
    assert api.match(table, id=3, donors=cohort, **options).to_dict()["eligible_donors"] == 79
    stranger = table.assign(score=table.score + 0.005)
    assert api.match(stranger, id=3, donors=cohort, **options).to_dict()["eligible_donors"] == 80


@pytest.mark.parametrize(("sex", "message"), [("m", "without exact matching on sex"), (None, "a known sex")])
def test_a_refusal_names_sex_where_that_is_the_cause(sex, message):
    heights = reference_for("who", "height").value(np.linspace(-2, 2, 40)[:, None], [1, 2, 3], 1)
    donors = long_table("age_years", [1, 2, 3], "height_cm", heights, sex=sex)
    with pytest.raises(api.InputError, match=message):
        api.match(
            pd.DataFrame({"sex": ["f"], "age_years": 1, "height_cm": 74}), donors=donors, forecast_age=3
        )


def test_a_newborn_is_compared_with_the_donors_first_weeks():
    result = api.match(
        pd.DataFrame({"sex": ["f"], "age_days": 0, "height_cm": 50}), forecast_age="9m"
    ).to_dict()
    assert 0 < result["settings"]["now"] < 0.1
    assert result["forecast"]["lower"] < 70 < result["forecast"]["upper"]
