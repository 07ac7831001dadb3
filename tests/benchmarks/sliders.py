"""From a key press on a slider to the painted frame, beside a plain Dash app (plain_app.py)."""

import os
import random
import sys
from statistics import median

from dashboard.cohorts.catalogue import Catalogue
from dashboard.web.picker import EXAMPLES
from tests.benchmarks.stage import COMMAND, SIZES, environment, imported, running
from tests.benchmarks.timing import print_table
from tests.browser.driving import DESKTOP, chromium, wait_for_forecast

LARGEST_PLAIN = 10_000

# Resolves `window.painted` just after the first frame that follows the redrawing of both charts.
STOPWATCH = """() => {
    let start, finish, pending;
    const stop = () => finish(performance.now() - start);
    const drawn = () => --pending || requestAnimationFrame(() => setTimeout(stop));
    addEventListener("keydown", (event) => {
        [start, pending] = [event.timeStamp, 2];
        window.painted = new Promise((resolve) => (finish = resolve));
    }, true);
    if (typeof Overlay === "undefined") {
        document.querySelectorAll(".js-plotly-plot").forEach((graph) => graph.on("plotly_afterplot", drawn));
    } else {
        const show = Overlay.prototype.show;
        Overlay.prototype.show = function (chart) { show.call(this, chart); drawn(); };
    }
}"""


def slide(page):
    """Median milliseconds per slider. Every position is new, so no cache has its answer."""
    page.wait_for_function("() => document.querySelectorAll('.js-plotly-plot .xtick').length > 8")
    page.wait_for_timeout(1500)
    page.evaluate(STOPWATCH)
    medians = []
    for slider, key, presses in (
        ("blend", "ArrowRight", 30),
        ("k", "ArrowRight", 10),
        ("forecast_age", "ArrowLeft", 0),
    ):
        page.focus(f"#{slider}")
        times = []
        for _ in range(presses or int(page.input_value(f"#{slider}"))):
            page.keyboard.press(key)
            times.append(page.evaluate("window.painted"))
            page.wait_for_timeout(40 + 17 * random.random())  # So that no app is in step with the screen.
        medians.append(median(times))
    return medians


def ours(browser, size, target):
    with running([COMMAND, "--port"], size) as address, browser.new_context(viewport=DESKTOP) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        page.wait_for_function("() => controls.stored.case")
        page.evaluate("(data) => page.set('target', { data })", target)
        page.wait_for_function("(age) => controls.wished.now === age && !controls.busy", arg=target["now"])
        wait_for_forecast(page)
        return slide(page)


def plain(browser, size, *case):
    command = [sys.executable, "-m", "tests.benchmarks.plain_app", *map(str, case)]
    with running(command, size) as address, browser.new_context(viewport=DESKTOP) as context:
        page = context.new_page()
        page.goto(address)
        return slide(page)


def row(browser, title, size, name, label, now):
    os.environ.update(environment(size))
    (cohort,) = Catalogue().cohorts(name)
    child = cohort.child(cohort.position(label)).model_dump(mode="json")
    quick = ours(browser, size, {"child": child, "now": now, "forecast_age": 99 if name == "berkeley" else 2})
    if size > LARGEST_PLAIN:
        return title, *(f"{ms:.0f}" for ms in quick)
    slow = plain(browser, size, name, label, now)
    return title, *(f"{a:.0f} against {b:.0f} ({b / a:.1f}×)" for a, b in zip(quick, slow, strict=True))


def main():
    with chromium() as browser:
        examples = EXAMPLES["school"], EXAMPLES["infant"]
        rows = [row(browser, e.cohort, 0, e.cohort, e.person, e.now + 0.01) for e in examples]
        for size in SIZES:
            imported(size)
            rows.append(row(browser, f"{size:,} simulated", size, "simulated", "D7", 0.6))
    print_table(["Donors", "Blend (ms)", "Matches (ms)", "Forecast age (ms)"], rows)
