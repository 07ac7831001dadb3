"""Expected values are from R mice 3.15: `pool.scalar` and `pool.r.squared`."""

import numpy as np
import pytest
from scipy import stats

from dashboard.errors import InputError
from dashboard.matching.pooling import finite_population, r_squared, rubin

ESTIMATES, VARIANCES = [1.2, 1.9, 1.4, 0.8, 1.6], [0.3, 0.25, 0.41, 0.28, 0.33]


@pytest.mark.parametrize(
    ("df_complete", "df", "fmi"),
    [(np.inf, 25.428174388558, 0.439067564923), (37, 11.563832141746, 0.479478322368)],
)
def test_rubins_rules_agree_with_mice(df_complete, df, fmi):
    pooled = rubin(ESTIMATES, VARIANCES, df_complete)
    found = (
        pooled.estimate,
        pooled.within,
        pooled.between,
        pooled.total,
        pooled.df,
        pooled.missing_information,
    )
    assert found == pytest.approx((1.38, 0.314, 0.172, 0.5204, df, fmi), rel=1e-10)


def test_r_squared_agrees_with_mice():
    assert r_squared([0.419977085434, 0.764836536125, 0.920178640573]) == pytest.approx(0.76542248572)


def test_a_finite_population_has_only_between_variance_and_m_less_one_df():
    expected = stats.t(4, 1.38, np.sqrt(0.172 + 0.172 / 5)).interval(0.9)
    assert finite_population(ESTIMATES).interval(0.9) == pytest.approx(expected)


def test_copies_that_agree_give_the_complete_data_answer():
    assert rubin([2, 2], [4, 4]).interval() == pytest.approx(stats.norm(2, 2).interval(0.95))
    assert finite_population([2, 2]).interval() == (2, 2)


def test_what_cannot_be_pooled_is_refused():
    with pytest.raises(InputError, match="at least 2"):
        rubin([1], [1])
    with pytest.raises(InputError, match="one variance for each"):
        rubin([1, 2], [1])
    with pytest.raises(InputError, match="level"):
        finite_population(ESTIMATES).interval(95)
