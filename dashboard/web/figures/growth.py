"""The growth chart: the matches' real curves and the forecast fan, on the target's sheet."""

from collections.abc import Sequence

import numpy as np

from dashboard.forecasting.caching import remembered
from dashboard.forecasting.forecast import Forecast, Situation
from dashboard.matching.arrays import Ints
from dashboard.matching.ranges import LEVELS
from dashboard.web.figures import style
from dashboard.web.figures.sheet import Sheet
from dashboard.web.figures.style import ACCENT, FAINT, INK, MARKED, Chart, Trace

_SHOW_VISITS_UP_TO = 25
_MAX_POINTS = 120

sheet_for = remembered(lambda _: 0, key=lambda child, *rest: (child.model_dump_json(), *rest))(Sheet)


def growth_chart(
    forecast: Forecast, in_z: bool = False, last_age: float | None = None, marked: Sequence[int] = ()
) -> Chart:
    """`marked` are the places of further donors to draw. The chart ends at `last_age` or the forecast."""
    situation = forecast.situation
    panel = situation.pool.candidates.panel
    sheet = sheet_for(situation.child, situation.scale, panel, situation.now, last_age or situation.age, in_z)
    strength = float(np.clip(1.9 / np.sqrt(len(forecast.places)), 0.2, 0.75).round(2))
    moving = [
        *_fan(forecast, sheet),
        *donor_curves(situation, sheet, forecast.places, style.tint(ACCENT, strength), 1.2),
        *donor_curves(situation, sheet, np.array(marked, int), MARKED, 2.2),
        *_marks(forecast, sheet),
    ]
    return Chart(sheet.key, lambda: sheet.figure, moving)


def donor_curves(situation: Situation, sheet: Sheet, places: Ints, colour: str, width: float) -> list[Trace]:
    """A trace each, named in `meta`. A donor of the other sex is drawn at its z-score on this chart."""
    pool, (start, end) = situation.pool, sheet.x_range
    series = pool.candidates.panel.series.take(pool.donors[places])
    # Keep one visit past each edge, so that a curve runs off the chart instead of stopping short.
    inside = (series.time >= start) & (series.time <= end)
    series = series.where(inside | np.roll(inside, 1) | np.roll(inside, -1))
    x, y = style.numbers(series.time), style.numbers(sheet.y(series.z, series.time), 3)
    look = {
        "mode": "lines+markers" if len(places) <= _SHOW_VISITS_UP_TO else "lines",
        "line": {"color": colour, "width": width},
        "marker": {"color": colour, "size": 2.5 * width},
        "hoverinfo": "text",
    }
    traces = []
    for i, name in enumerate(map(pool.label, places.tolist())):
        own = slice(series.starts[i], series.starts[i + 1], 1 + series.counts[i] // _MAX_POINTS)
        traces.append({"x": x[own], "y": y[own], "meta": name, "hovertext": style.plain(name), **look})
    return traces


def _fan(forecast: Forecast, sheet: Sheet) -> list[Trace]:
    times, _, ranges = forecast.fan()
    ends = sheet.y(ranges, times[:, None, None])
    return [
        style.band(times, ends[:, i, 0], ends[:, i, 1], style.tint(ACCENT, 0.11), name=f"{level}% range")
        for i, level in enumerate(LEVELS)
    ]


def _marks(forecast: Forecast, sheet: Sheet) -> list[Trace]:
    situation, (times, z, _) = forecast.situation, forecast.fan()
    path, (bottom, top) = sheet.y(z, times), sheet.y_range
    now, then, width = times[0], times[-1], np.ptp(sheet.x_range)
    words = f"{situation.measure.words(forecast.value)} at {situation.axis.words(situation.age)}"
    at_edge = sheet.x_range[1] - then < width / 7
    return [
        style.line([now, now], [bottom, top], FAINT, 1, "dot"),
        style.line([then, then], [bottom, top], FAINT, 1, "dot"),
        style.label(now, bottom, " now", "top right"),
        style.label(then, top, words, "top left" if at_edge else "top center", INK),
        style.line(times, path, INK, 2.5, "dash", name="Forecast"),
        style.dots([then], path[-1:], INK, 13, "diamond"),
    ]
