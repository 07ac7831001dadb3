"""Reading simulated cohorts of ten visits a child: time against size and against pandas, and peak memory."""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

from dashboard.formats.limits import COHORT_LIMITS
from dashboard.formats.reading import read_path

VISITS = 10


def write_cohort(path, children, rounded):
    """Unrounded values never repeat, which is the most work for the reader."""
    rng = np.random.default_rng(1)
    child = np.repeat(np.arange(children), VISITS)
    born = (np.datetime64("2010-01-01") + rng.integers(0, 3650, children))[child]
    days = np.tile(np.arange(VISITS) * 70, children) + rng.integers(0, 30, len(child))
    height = 50 + 1.4 * np.sqrt(days) + rng.normal(0, 2, len(child))
    weight = 3.4 + 0.33 * np.sqrt(days) + rng.normal(0, 0.4, len(child))
    table = pa.table(
        {
            "id": pa.array(child + 10_000_000).cast(pa.string()),
            "sex": pa.array(["female", "male"]).take(child % 2),
            "birth_date": born,
            "date": born + days,
            "height_cm": height.round(1) if rounded else height,
            "weight_kg": weight.round(2) if rounded else weight,
        }
    )
    if path.suffix == ".csv":
        csv.write_csv(table, path, csv.WriteOptions(quoting_style="none"))
    else:
        parquet.write_table(table, path)


def time_reader(path):
    """Processor seconds and peak gigabytes."""
    import resource

    read_path(Path(__file__).parents[1] / "data/children/clean.csv")
    start = time.process_time()
    read_path(path, limits=COHORT_LIMITS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.process_time() - start, peak / 1e9


def time_pandas(path):
    start = time.process_time()
    if path.suffix == ".csv":
        pd.read_csv(path, dtype={"id": str}, parse_dates=["birth_date", "date"])
    else:
        pd.read_parquet(path)
    return time.process_time() - start


def alone(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    print("| File | Children | Seconds | Against a tenth of the size | Against pandas' bare read | Peak GB |")
    print("|---|---|---|---|---|---|")
    for suffix, rounded in ((".csv", True), (".parquet", True), (".csv", False), (".parquet", False)):
        smaller = None
        for children in (100_000, 1_000_000):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "cohort" + suffix)
                alone(write_cohort, path, children, rounded)
                seconds, peak = alone(time_reader, path)
                bare = alone(time_pandas, path)
            name = ("CSV" if suffix == ".csv" else "Parquet") + ("" if rounded else ", unrounded")
            growth = f"{seconds / smaller:.1f}x" if smaller else ""
            print(
                f"| {name} | {children:,} | {seconds:.1f} | {growth} | {seconds / bare:.1f}x | {peak:.2f} |"
            )
            smaller = seconds
