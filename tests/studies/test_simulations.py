import numpy as np
import pandas as pd
import pytest

from dashboard.errors import InputError
from dashboard.studies import evidence, study1, study2
from dashboard.studies.design import Design

WORST = study1.Condition("MAR", 0.5, "skewed", 0.7)


@pytest.mark.parametrize("study", ["study1", "study2"])
def test_the_shipped_results_reproduce_the_paper(study):
    ours, paper = evidence.shipped(study), evidence.published(study)
    assert list(ours.columns) == list(paper.columns)
    assert ours[evidence.KEYS[study]].equals(paper[evidence.KEYS[study]])
    assert evidence.compare(study).reproduced


@pytest.mark.parametrize(
    ("study", "column", "shift", "rows", "reproduced"),
    [
        ("study1", "coverage", 0.05, 168, True),
        ("study1", "bias", -0.041, 8, True),
        ("study1", "r2", 0.011, 9, False),
        ("study2", "rmse", 0.16, 1, False),
    ],
)
def test_the_comparison_counts_rows_that_miss(study, column, shift, rows, reproduced):
    results = evidence.published(study)
    results.loc[: rows - 1, column] += shift
    assert evidence.compare(study, results).reproduced == reproduced


def test_a_small_study1_lands_within_its_monte_carlo_error_of_the_paper():
    rows = evidence.compare("study1", study1.run_condition(WORST, Design(200))).rows

    # At 200 replicates the standard errors are about 0.03, 0.011, 0.037 and 0.003: allow three.
    assert len(rows) == 7
    assert (
        rows[["bias_gap", "se_gap", "coverage_gap", "r2_gap"]].abs().max() < [0.09, 0.033, 0.11, 0.01]
    ).all()
    assert rows["true"].tolist() == pytest.approx(rows["true_paper"].tolist(), abs=5e-4)


def test_a_small_study2_shows_the_papers_trade_off():
    rows = evidence.compare("study2", study2.run(Design(1000, blends=(0.5, 0)), workers=1).table()).rows
    assert rows["se"].is_monotonic_decreasing and rows["coverage"].is_monotonic_decreasing
    # Three standard errors at 1,000 replicates.
    assert (
        (rows[["bias_gap", "se_gap", "rmse_gap", "coverage_gap"]].abs().max() < [0.7, 0.2, 0.4, 0.04])
        .all()
        .item()
    )


def test_results_do_not_depend_on_the_workers():
    design, steps = Design(2, seed=7), []
    alone = study1.run(design, workers=1, progress=lambda done, total: steps.append(done / total))
    assert alone.equals(study1.run(design, workers=2))
    assert steps == pytest.approx(np.arange(1, 25) / 24)
    assert alone.iloc[23::24].reset_index(drop=True).equals(study1.run_condition(WORST, design))

    one, two = (study2.run(Design(120, blends=(0.5,)), workers).replicates for workers in (1, 2))
    assert (one == two).all()


def test_the_papers_samples_and_rows_have_its_true_means():
    for (distribution, correlation), rows in evidence.published("study1").groupby(
        ["distribution", "correlation"]
    ):
        assert Design().sample(distribution, correlation)[1].mean() == pytest.approx(
            rows["true"].mean(), abs=5e-4
        )
    assert Design().sample("skewed", 0.7)[1][study2.blanked_rows(Design())].mean() == pytest.approx(
        4.29, abs=5e-3
    )


def test_fresh_samples_follow_the_papers_recipe():
    x, y = Design(size=50_000).sample("normal", 0.7)
    assert np.cov(x.T) == pytest.approx(0.7 + 0.3 * np.eye(3), abs=0.03)
    assert (x.mean(), np.std(y - x.sum(axis=1))) == pytest.approx((10, 7), abs=0.07)

    for design in (Design(), Design(fresh=True)):
        normal, skewed = (design.sample(distribution, 0.1)[0] for distribution in ("normal", "skewed"))
        assert skewed == pytest.approx(normal**12 / (normal**11).max(axis=0))


def test_mar_right_blanks_the_wanted_share_and_favours_high_values():
    x, _ = Design().sample("skewed", 0.7)
    chance = study1.chance_of_missing(x, study1.Condition("MAR", 0.25, "skewed", 0.7))
    log_odds = pd.Series(np.log(chance / (1 - chance)))
    assert (chance.mean(), log_odds.std()) == pytest.approx((0.25, 1))
    assert log_odds.corr(pd.Series(x.sum(axis=1))) > 0.99


def test_the_shipped_densities_are_centred_on_the_shipped_table():
    table = evidence.shipped("study2").set_index("blend")
    curves = evidence.shipped("study2_densities").groupby(["measure", "blend"], dropna=False)
    assert len(curves) == 5
    for (measure, blend), curve in curves:
        assert np.trapezoid(curve["density"], curve["x"]) == pytest.approx(1, abs=0.005)
        assert np.trapezoid(curve["density"] * curve["x"], curve["x"]) == pytest.approx(
            table.loc[blend, measure], abs=0.02
        )


@pytest.mark.parametrize(
    "options", [{"replicates": 0}, {"size": 9}, {"k": 200}, {"seed": -1}, {"blends": (2,)}]
)
def test_a_bad_design_is_refused(options):
    with pytest.raises(InputError):
        Design(**options)
