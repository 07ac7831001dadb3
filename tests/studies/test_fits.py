import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from dashboard.errors import InputError
from dashboard.studies.fits import pool

COPIES = [pd.DataFrame({"x": range(1, 9), "y": [2, 1, 4, 3 + i, 7, 5, 9 - 2 * i, 8]}) for i in (1, 2, 3)]


def test_a_pooled_regression_agrees_with_r_mice():
    pooled = pool(smf.ols("y ~ x", copy).fit() for copy in COPIES)

    assert list(pooled.index) == ["Intercept", "x"]
    assert pooled.loc["x", ["estimate", "se", "df", "p", "lower", "upper", "fmi"]].tolist() == pytest.approx(
        [
            0.797619047619,
            0.279501454809,
            2.8919511007,
            0.06778146647,
            -0.110978925781,
            1.706217021,
            0.53277897,
        ]
    )


def test_the_finite_rule_pools_a_mean():
    pooled = pool((smf.ols("y ~ 1", copy).fit() for copy in COPIES), rule="finite")
    means = [copy["y"].mean() for copy in COPIES]
    assert pooled.loc["Intercept", ["se", "df"]].tolist() == pytest.approx(
        [np.std(means, ddof=1) * (4 / 3) ** 0.5, 2]
    )


def test_array_fits_with_several_outcomes_are_pooled_term_by_term():
    rng = np.random.default_rng(0)
    fits = [sm.MNLogit(rng.integers(3, size=90), rng.normal(size=(90, 2))).fit(disp=0) for _ in range(3)]
    assert pool(fits)["estimate"].to_numpy() == pytest.approx(
        np.mean([f.params for f in fits], axis=0).ravel()
    )


def test_different_models_are_refused():
    with pytest.raises(InputError, match="same terms"):
        pool(smf.ols(formula, COPIES[0]).fit() for formula in ("y ~ x", "x ~ y"))
