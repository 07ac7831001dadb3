"""From starting the process to the first chart in Chromium, against a Dash app with one graph."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.browser.driving import DESKTOP, chromium
from tests.deployment.running import SERVE, free_port, started

ROUNDS = 11
BARE = """
import sys
from dash import Dash, dcc
app = Dash()
app.layout = dcc.Graph(figure={"data": [{"x": [1, 2, 3], "y": [1, 3, 2]}]})
app.run("127.0.0.1", int(sys.argv[-1]))
"""
# The command, the line that it prints once it listens, and what is on the page once its chart is drawn.
APPS = {
    "Bare Dash app": ([sys.executable, "-c", BARE], r"Running on (http\S+)", [".scatterlayer .trace"]),
    "People Like Me": (
        [*SERVE, "serve", "--port"],
        r"is at (http\S+)",
        ["#growth-chart .cartesianlayer .trace", "#growth-chart .overlay path", "#matches .pin"],
    ),
}
PAINTED = """(selectors) => new Promise((done, fail) => {
  setTimeout(() => fail(new Error("No chart appeared.")), 30000);
  const look = () => selectors.every((selector) => document.querySelector(selector))
    ? setTimeout(done) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""


def time_once(browser, folder, command, says, selectors):
    """Seconds until it listens, and until the chart is painted in a browser with an empty cache."""
    context = browser.new_context(viewport=DESKTOP)
    page = context.new_page()
    bytecode = {"PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    with started([*command, str(free_port())], folder, says, **bytecode) as server:
        listening = time.perf_counter() - start
        page.goto(server.address, wait_until="commit")
        page.evaluate(PAINTED, selectors)
        painted = time.perf_counter() - start
        context.close()
    return listening, painted


def main():
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        rounds = [
            [time_once(browser, Path(folder), *app) for app in APPS.values()] for _ in range(ROUNDS + 1)
        ]
    del rounds[0]  # It compiled the bytecode, as an installer does.
    print(f"| Median of {ROUNDS} | Listening (s) | First chart (s) | Against the bare app |")
    print("|---|---|---|---|")
    for place, name in enumerate(APPS):
        listening, painted = map(statistics.median, zip(*(times[place] for times in rounds), strict=True))
        ratio = statistics.median(times[place][1] / times[0][1] for times in rounds)
        print(f"| {name} | {listening:.2f} | {painted:.2f} | {ratio:.2f}x |")
