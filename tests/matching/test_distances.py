import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata, zscore

from dashboard.matching.blending import nearest, smallest
from dashboard.matching.distances import LinearScore, Metric, predictive_distance
from dashboard.matching.selection import nearest_for_each

HISTORY = ["z0m", "z1m", "z2m", "z3m", "z6m"]


@pytest.fixture(scope="module")
def smocc(shared):
    table = pd.read_csv(shared / "oracles/distances.csv")
    return table[:1], table[1:]


def brute_force(pd, md, blend, k, method):
    scale = (lambda d: rankdata(d, "ordinal") - 1) if method == "ranked" else zscore
    return np.argsort(blend * scale(pd) + (1 - blend) * scale(md), kind="stable")[:k]


@pytest.mark.parametrize(("column", "extra"), [("pd", []), ("pd_with_covariates", ["male", "ga", "bw"])])
def test_predictive_distance_equals_r(smocc, column, extra):
    target, donors = (part[HISTORY + extra].to_numpy() for part in smocc)
    score = LinearScore.fit(donors, smocc[1].z15m.to_numpy())
    assert np.abs(predictive_distance(score(donors), score(target)[0]) - smocc[1][column]).max() < 1e-8


def test_mahalanobis_distance_equals_r(smocc):
    target, donors = (part[HISTORY].to_numpy() for part in smocc)
    assert np.abs(Metric.mahalanobis(donors)(target[0]) - smocc[1].md).max() < 1e-8


def test_all_twenty_donor_pools_of_the_papers_code_are_reproduced(smocc, shared):
    donors, pools = smocc[1], pd.read_csv(shared / "oracles/matches.csv")
    assert len(pools) == 20
    for method, blend, k, expected in pools.itertuples(index=False):
        md = donors.md.to_numpy() ** (2 if method == "scaled" else 1)
        found = set(donors.id.iloc[nearest(donors.pd.to_numpy(), md, blend, k, method)])
        assert len(found) == k
        assert found <= set(map(int, expected.split()))


@pytest.mark.parametrize("method", ["ranked", "scaled"])
def test_the_ends_of_the_blend_are_the_two_pure_methods(method):
    pd, md = np.random.default_rng(0).random((2, 300))
    assert nearest(pd, md, 1, 10, method).tolist() == np.argsort(pd)[:10].tolist()
    assert nearest(pd, md, 0, 10, method).tolist() == np.argsort(md)[:10].tolist()


@given(
    seed=st.integers(0, 2**32),
    size=st.sampled_from([3, 150, 1500, 5000, 30_000]),
    blend=st.sampled_from([0, 0.01, 0.3, 0.5, 0.77, 0.99, 1]),
    k=st.integers(1, 100),
    relation=st.sampled_from([-0.9, 0, 0.9]),
    decimals=st.sampled_from([1, 3, 12]),
)
def test_the_shortcuts_find_what_a_full_ranking_finds(seed, size, blend, k, relation, decimals):
    first, second = np.random.default_rng(seed).random((2, 3, size))
    pd, md = first.round(decimals), (1 + relation * first + 0.3 * second).round(decimals)
    expected = [brute_force(*row, blend, k, "ranked").tolist() for row in zip(pd, md, strict=True)]
    assert nearest(pd[0], md[0], blend, k).tolist() == expected[0]
    assert nearest_for_each(pd, md, blend, min(k, size), "ranked").tolist() == expected


@given(seed=st.integers(0, 2**32), size=st.sampled_from([50, 20_000]), blend=st.floats(0, 1))
def test_the_scaled_blend_follows_the_papers_equation(seed, size, blend):
    pd, md = np.random.default_rng(seed).gamma(2, size=(2, size))
    assert nearest(pd, md, blend, 10, "scaled").tolist() == brute_force(pd, md, blend, 10, "scaled").tolist()


def test_a_sample_that_misleads_the_cut_off_does_no_harm():
    distances = np.random.default_rng(1).random(40_960) + 1
    distances[::10] -= 1
    assert smallest(distances, 5000).tolist() == np.argsort(distances)[:5000].tolist()


def test_collinear_and_constant_predictors_change_neither_distance():
    random = np.random.default_rng(2)
    plain = random.normal(size=(80, 3))
    padded, outcome = np.column_stack([plain, plain @ [1, 2, 0], np.ones(80)]), random.normal(size=80)
    assert LinearScore.fit(padded, outcome)(padded) == pytest.approx(LinearScore.fit(plain, outcome)(plain))
    assert Metric.mahalanobis(padded[1:])(padded[0]) == pytest.approx(Metric.mahalanobis(plain[1:])(plain[0]))
