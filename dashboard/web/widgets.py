"""Small pieces of layout that the views share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import dcc, html

from dashboard.web.glossary import GLOSSARY

# Plotly's share button would upload a chart's data to its makers' cloud.
GRAPH_CONFIG: Any = {"showSendToCloud": False, "displaylogo": False, "displayModeBar": False}


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def data(**attributes: str) -> dict[str, Any]:
    return {f"data-{name}": value for name, value in attributes.items()}


def graph(id: str, figure: dict[str, Any] | None = None) -> dcc.Graph:
    """Fills its parent, which must have a height. Every graph is made here, for the sake of the config."""
    blank = {"layout": {"xaxis": {"visible": False}, "yaxis": {"visible": False}}}
    return dcc.Graph(id=id, figure=figure or blank, config=GRAPH_CONFIG, responsive=True, className="graph")


def plot(id: str, description: str, figure: dict[str, Any], height: int) -> html.Div:
    return html.Div(graph(id, figure), style={"height": height}, role="img", **aria(label=description))


def explain(term: str) -> html.Button:
    """A question mark that opens the glossary's entry (assets/help.js)."""
    return html.Button("?", className="help", **aria(label=f"Explain {term}"), **data(help=GLOSSARY[term]))


# Dash's own dropdown, radio items and checklist hide their focus from screen readers. These three use
# plain HTML, and assets/widgets.js reports each one's value to callbacks as the property "data-value".


def select(id: str, options: Mapping[str, str], value: str, **more: Any) -> html.Select:
    listed = [html.Option(text, value=key, selected=key == value) for key, text in options.items()]
    return html.Select(listed, id=id, **data(value=value), **more)


def toggle(id: str, label: str, options: Mapping[str, str], value: str) -> html.Div:
    buttons = [
        html.Button(text, value=key, **aria(pressed=str(key == value).lower()))
        for key, text in options.items()
    ]
    return html.Div(
        buttons, id=id, className="toggle", role="group", **aria(label=label), **data(value=value)
    )


def switch(id: str, label: str, on: bool = False) -> html.Button:
    """Its value is "true" or "false"."""
    state = str(on).lower()
    return html.Button(
        label, id=id, className="switch", role="switch", **aria(checked=state), **data(value=state)
    )


def field(id: str, label: str, control: Any, term: str | None = None) -> html.Div:
    head = html.Div([html.Label(label, htmlFor=id), term and explain(term)], className="field-head")
    return html.Div([head, control], className="field")


def choice(id: str, label: str, options: Mapping[Any, str], value: str, term: str | None = None) -> html.Div:
    return field(id, label, select(id, options, value), term)


def table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> html.Div:
    head = html.Thead(html.Tr([html.Th(text, scope="col") for text in headings]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return scroller(caption, html.Table([html.Caption(caption, className="unseen"), head, body]))


def scroller(label: str, content: Any, **more: Any) -> html.Div:
    """Focusable, so that it can be scrolled by keyboard."""
    return html.Div(content, className="scroller", tabIndex=0, role="group", **aria(label=label), **more)


def as_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> html.Details:
    """A chart's text equivalent, folded away."""
    return html.Details(
        [html.Summary("Show as a table"), table(caption, headings, rows)], className="as-table"
    )


def card(title: Any, *content: Any, className: str = "") -> html.Section:
    return html.Section([html.H2(title), *content], className=f"card {className}")


def problem(message: str) -> html.P:
    return html.P(message, className="problem", role="alert")
