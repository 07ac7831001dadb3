"""Each feature through the command line, HTTP and Python, from 200 to 1,000,000 simulated donors."""

import os
import time
from statistics import median
from urllib.request import Request, urlopen

from dashboard import api
from tests import simulated
from tests.benchmarks.stage import COMMAND, SIZES, environment, imported, measured, running, table_file
from tests.benchmarks.timing import duration, print_table

OPTIONS = {"donors": "simulated", "now": "7m", "forecast_age": "15m"}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]


def per_child(call):
    """The median wall seconds for children not seen before, once the cohort is open."""
    times = []
    for seed in range(1, 9):
        child, start = simulated.table(simulated.infants(1, seed)), time.perf_counter()
        call(child)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def row(size):
    seconds, gigabytes = imported(size)
    os.environ.update(environment(size))
    match, _ = measured(["match", table_file(1, seed=1), *FLAGS], size)
    batch, _ = measured(
        ["batch", (children := table_file(1000, seed=1)), *FLAGS, "--out", f"{children}.out"], size
    )
    backtest, _ = measured(["backtest", *FLAGS, "--grid"], size)
    donors = api.load_donors("simulated")
    python = per_child(lambda child: api.match(child, **OPTIONS | {"donors": donors}).to_dict())
    with running([COMMAND, "--port"], size) as address:
        url = f"{address}/api/v1/match?" + "&".join(f"{name}={value}" for name, value in OPTIONS.items())
        as_csv = {"Content-Type": "text/csv"}
        http = per_child(
            lambda child: urlopen(Request(url, child.to_csv(index=False).encode(), as_csv)).close()
        )
    return (
        f"{size:,}",
        f"{duration(seconds)}, {gigabytes:.2f} GB",
        *map(duration, (match, batch, backtest, http, python)),
    )


def main():
    headings = [
        "Donors",
        "`donors add`",
        "`match`",
        "`batch` of 1,000",
        "`backtest --grid`",
        "HTTP",
        "Python",
    ]
    print_table(headings, [row(size) for size in SIZES])
