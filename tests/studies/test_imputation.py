import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dashboard.errors import InputError
from dashboard.matching.pooling import rubin
from dashboard.studies.imputation import impute


def population(size=400, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=size)
    y = x + rng.normal(size=size)
    return pd.DataFrame({"x": x, "y": y, "z": y - x + rng.normal(size=size)})


def blanked(table, *columns, share=0.25, seed=1):
    rng = np.random.default_rng(seed)
    return table.assign(**{name: table[name].mask(rng.random(len(table)) < share) for name in columns})


@given(
    st.integers(0, 1000),
    st.sampled_from([0, 0.5, 1]),
    st.sampled_from(["ranked", "scaled"]),
    st.integers(0, 2),
)
def test_only_gaps_change_and_they_get_observed_values(seed, blend, method, match_type):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "float": rng.normal(size=60),
            "huge": pd.array(2**60 + rng.integers(10**6, size=60), dtype="Int64"),
            "text": rng.choice(["a", "b", "c"], 60),
            "category": pd.Categorical(rng.choice([3, 7], 60), categories=[3, 5, 7]),
            "flag": pd.array(rng.random(60) < 0.5, dtype="boolean"),
            "day": pd.to_datetime(rng.integers(999, size=60), unit="D", utc=True),
        },
        index=rng.integers(9, size=60),
    )
    table = blanked(table, *rng.choice(table.columns, rng.integers(1, 4)), seed=seed)
    before = table.copy()

    for copy in impute(table, 2, blend=blend, method=method, match_type=match_type, iterations=2, seed=seed):
        pd.testing.assert_frame_equal(copy.mask(table.isna()), before, check_exact=True)
        assert all(copy[name].isin(table[name].dropna()).all() for name in table)
    pd.testing.assert_frame_equal(table, before)


def test_a_seed_repeats_and_copies_differ():
    table = blanked(population(), "x", "y")
    first, again, other = (impute(table, 2, seed=seed) for seed in (1, 1, 2))
    assert first.stacked().equals(again.stacked())
    assert not first[0].equals(first[1])
    assert not first[0].equals(other[0])


def test_chained_equations_repair_a_mean_that_complete_cases_get_wrong():
    estimates, covered, complete_cases = [], [], []
    for seed in range(60):
        table = blanked(population(200, seed), "z", seed=seed + 100)
        table["y"] = table["y"].mask(
            np.random.default_rng(seed + 200).random(200) < stats.norm.cdf(table["x"] - 1)
        )
        values = np.array([copy["y"] for copy in impute(table, iterations=3, seed=seed)])
        pooled = rubin(values.mean(axis=1), values.var(axis=1, ddof=1) / 200, 199)
        estimates.append(pooled.estimate)
        covered.append(pooled.p > 0.05)
        complete_cases.append(table["y"].mean())

    assert np.mean(complete_cases) < -0.25
    assert abs(np.mean(estimates)) < 0.06  # Four standard errors.
    assert np.mean(covered) > 0.85


def test_chained_equations_keep_the_covariances():
    complete = population(6000)
    copy = impute(blanked(complete, "x", "y", "z", share=0.3), 1, seed=1)[0]
    assert copy.cov().to_numpy() == pytest.approx(complete.cov().to_numpy(), abs=0.09)


def test_one_measure_in_two_units_is_imputed_from_the_rest():
    table = blanked(population(2000), "y", "z").assign(inches=lambda table: table["y"] / 2.54)
    filled = impute(table, 1, seed=1)[0][table["y"].isna()]
    assert filled["y"].corr(filled["x"]) == pytest.approx(0.71, abs=0.08)
    assert filled["y"].corr(filled["inches"]) > 0.99


@pytest.mark.parametrize(("levels", "categorical"), [(["a", "b", "c"], []), ([1, 2, 3], ["group"])])
@pytest.mark.parametrize("column", ["y", "group"])
def test_categories_predict_and_are_imputed_whatever_their_order(column, levels, categorical):
    codes = np.arange(300) % 3
    noise = np.random.default_rng(0).normal(size=300)
    complete = pd.DataFrame({"group": np.take(levels, codes), "y": np.take([0, 40, 20], codes) + noise})

    copy = impute(blanked(complete, column), 1, categorical=categorical, seed=1)[0]

    assert (copy["group"] == complete["group"]).all()
    assert (copy["y"] - complete["y"]).abs().max() < 8


@pytest.mark.parametrize("blend", [0, 0.5, 1])
def test_constant_columns_and_lone_columns_are_filled(blend):
    table = blanked(population().assign(dose=0.1, ward="A"), "dose", "ward", "y")
    copy = impute(table, 1, blend=blend, seed=1)[0]
    assert (copy["dose"] == 0.1).all() and (copy["ward"] == "A").all()

    alone = impute(table[["y"]], 1, blend=blend, seed=1)[0]["y"][table["y"].isna()]
    assert stats.ks_2samp(alone, table["y"].dropna()).pvalue > 0.01


def test_units_do_not_matter():
    table = blanked(population(), "y")
    plain, rescaled = (impute(table * unit, blend=0.5, seed=1) for unit in (1, [2.0**900, 2.0**-900, 1]))
    assert (plain.donors["y"] == rescaled.donors["y"]).all()


def test_labels_and_excluded_columns_are_carried_but_not_used():
    table = blanked(population(), "y")
    wide = table.assign(id=range(400), name=[f"child {n}" for n in range(400)], empty=np.nan)

    copies = impute(wide, exclude="empty", seed=1)

    assert copies.labels == ("id", "name")
    assert copies[0].equals(wide.assign(y=impute(table, seed=1)[0]["y"]))


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([], {}, "is empty"),
        ([1], {"k": 1}, "at least 2"),
        ([1, 2, 3], {"k": 1}, "too few to fit"),
        (range(8), {"k": 9}, "fewer than the 9"),
        ([*range(50), np.inf], {}, "infinite"),
        ([*"123456789", "1O"], {}, "also '1O'"),
        (range(200), {"categorical": ["odd"]}, "more than 100 categories"),
    ],
)
def test_an_unusable_column_is_named(values, options, message):
    with pytest.raises(InputError, match=f"Column 'odd'.*{message}"):
        impute(population().assign(odd=pd.Series(values)), **options)


@pytest.mark.parametrize(
    "options", [{"m": 0}, {"m": 10**9}, {"iterations": 0}, {"seed": -1}, {"exclude": ["w"]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        impute(population(), **options)


def test_blending_never_holds_all_distances_at_once():
    table = blanked(population(4000), "y", share=0.5)
    tracemalloc.start()
    impute(table, 1, blend=0.5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 2000 * 8 / 4
