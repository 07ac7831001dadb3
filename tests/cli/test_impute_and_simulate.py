import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from dashboard.cli.impute import impute
from dashboard.cli.simulate import simulate
from dashboard.errors import InputError
from dashboard.studies import evidence

app = typer.Typer()
app.command()(impute)
app.command()(simulate)

ROWS = [["id", "sex", "visits", "height"]] + [
    [f"{n:03}", "fm"[n % 2], "" if n % 7 == 0 else str(n % 5), "" if n % 6 == 0 else f"{70 + n}.25"]
    for n in range(40)
]
CLEAN = "".join(",".join(row) + "\n" for row in ROWS)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text(CLEAN)
    return lambda command: CliRunner().invoke(app, command, catch_exceptions=False)


def cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_impute_fills_every_gap_and_writes_observed_cells_as_they_were(run):
    result = run("impute in.csv --out out.csv --m 3")

    given, copies = cells("in.csv").to_numpy(), cells("out.csv")
    assert copies.pop("imputation").tolist() == list(np.repeat(["1", "2", "3"], 40))
    assert (copies != "").all(axis=None)
    assert (copies.to_numpy().reshape(3, 40, 4)[:, given != ""] == given[given != ""]).all()
    assert "Column 'height': filled 7 of 40 cells." in result.stdout
    assert "'id' looks like a label" in result.stderr


def test_the_printed_seed_repeats_a_run_in_separate_files(run):
    seed = run("impute in.csv --out out.csv --m 2").stdout.split()[-1].rstrip(".")
    run(f"impute in.csv --out copy.csv --m 2 --separate --seed {seed}")
    assert pd.concat([cells("copy-1.csv"), cells("copy-2.csv")], ignore_index=True).equals(
        cells("out.csv").iloc[:, 1:]
    )


def test_a_european_export_gives_the_same_copies(run, tmp_path):
    (tmp_path / "excel.csv").write_text(CLEAN.replace(",", ";").replace(".", ","), encoding="utf-8-sig")
    run("impute in.csv --out a.csv --seed 1")
    run("impute excel.csv --out b.csv --seed 1")
    assert cells("a.csv").equals(cells("b.csv"))


def test_text_cannot_become_a_formula_and_blending_warns(run, tmp_path):
    (tmp_path / "in.csv").write_text(CLEAN.replace(",f,", ",=1+1,"))
    assert "too narrow" in run("impute in.csv --out out.csv --blend 0.5").stderr
    assert set(cells("out.csv")["sex"]) == {"'=1+1", "m"}


def test_simulate_writes_the_papers_columns(run):
    assert "of 168 rows agree" in run("simulate study1 --replicates 1 --workers 1 --out one.csv").stdout
    varied = run(
        "simulate study2 --replicates 9 --workers 1 --size 80 --k 3 --blend 0.25 "
        "--out two.csv --densities d.csv"
    )

    assert list(cells("one.csv")) == list(evidence.published("study1"))
    assert list(cells("two.csv")) == list(evidence.published("study2"))
    assert cells("two.csv")["blend"].tolist() == ["", "0.25"]
    assert set(cells("d.csv")["measure"]) == {"true", "estimate", "absbias"}
    assert "agree" not in varied.stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("impute in.csv --out in.csv", "overwrite"),
        ("impute absent.csv --out out.csv", "absent.csv"),
        ("impute in.csv --out out.csv --k 35", "'visits' has 34 observed"),
        ("simulate study1 --out nowhere/out.csv", "does not exist"),
        ("simulate study1 --out out.csv --densities d.csv", "Only study2"),
        ("simulate study2 --out out.csv --workers 0", "workers"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(run, tmp_path, command, message):
    with pytest.raises(InputError, match=message):
        run(command)
    assert [path.read_text() for path in tmp_path.iterdir()] == [CLEAN]
