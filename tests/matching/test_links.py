"""The worked examples of "Why the Prediction Scale Matters", and the models behind the scores."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.errors import InputError
from dashboard.matching.blending import nearest
from dashboard.matching.distances import Metric, predictive_distance
from dashboard.matching.links import Glm


@pytest.mark.parametrize(
    ("glm", "scale", "target", "donors", "distances", "nearer"),
    [
        (Glm(), "linear", 4, [3, 6], [1, 2], 0),
        (Glm("identity", 5, -2), "linear", 4, [3, 6], [2, 4], 0),
        (Glm("identity", -2 / 4, 1 / 4), "mean", 4, [3, 6], [0.25, 0.5], 0),
        (Glm("log"), "linear", 1, [0, 1.5], [1, 0.5], 1),
        (Glm("log"), "mean", 1, [0, 1.5], [1.718, 1.763], 0),
        (Glm("logit"), "linear", 2, [1, 3.2], [1, 1.2], 0),
        (Glm("logit"), "mean", 2, [1, 3.2], [0.8808 - 0.7311, 0.9608 - 0.8808], 1),
    ],
)
def test_worked_examples(glm, scale, target, donors, distances, nearer):
    found = predictive_distance(
        glm.score(np.array(donors, float), scale), glm.score(np.float64(target), scale)
    )
    assert found == pytest.approx(distances, abs=5e-4)
    assert nearest(found, np.zeros(2), 1, 1).tolist() == [nearer]


def test_the_worked_scores_themselves():
    assert Glm("identity", 5, -2).score(np.array([4, 3, 6]), "linear").tolist() == [-3, -1, -7]
    assert Glm("logit").score(np.array([2, 1, 3.2]), "mean") == pytest.approx(
        [0.8808, 0.7311, 0.9608], abs=5e-5
    )


@given(
    seed=st.integers(0, 2**32),
    shift=st.floats(-1000, 1000),
    factor=st.floats(0.01, 100) | st.floats(-100, -0.01),
    blend=st.sampled_from([0, 0.25, 0.5, 1]),
    method=st.sampled_from(["ranked", "scaled"]),
)
def test_no_affine_change_of_score_or_unit_changes_the_matches(seed, shift, factor, blend, method):
    history = np.random.default_rng(seed).normal(size=(120, 3))

    def matches(glm, history, score):
        pd = predictive_distance(glm.score(score[1:], "linear"), glm.score(score[0], "linear"))
        return nearest(pd, Metric.mahalanobis(history[1:])(history[0]), blend, 10, method).tolist()

    score = history.sum(axis=1)
    changed = matches(Glm("identity", shift, factor), history * [factor, 1, 2.54] + shift, score)
    assert changed == matches(Glm(), history, score)


@pytest.mark.parametrize("kind", ["normal", "skewed", "count", "event"])
def test_each_link_recovers_simulated_coefficients(kind):
    random = np.random.default_rng(0)
    x = random.normal(size=8000)
    linear = 0.3 + 0.8 * x
    link, outcome = {
        "normal": ("identity", random.normal(linear)),
        "skewed": ("log", random.gamma(3, np.exp(linear) / 3)),
        "count": ("log", random.poisson(np.exp(linear))),
        "event": ("logit", 1.0 * (random.logistic(size=len(x)) < linear)),
    }[kind]
    glm = Glm.fit(link, x, outcome)
    assert (glm.intercept, glm.slope) == pytest.approx((0.3, 0.8), abs=0.07)


@pytest.mark.parametrize(
    ("link", "outcome", "message"),
    [
        ("logit", np.arange(40) % 20 == 3, "yes for 2 of 40"),
        ("logit", np.arange(40) > 20, "perfectly"),
        ("log", np.arange(40) - 5, "above zero"),
    ],
)
def test_what_cannot_be_modelled_gets_a_plain_message(link, outcome, message):
    with pytest.raises(InputError, match=message):
        Glm.fit(link, np.arange(40.0), 1.0 * outcome)
