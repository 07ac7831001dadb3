"""Tune's card on choosing k per patient."""

from dash import Dash, html

from dashboard.web.site import Site


def layout() -> html.Section:
    return html.Section(id="policies")


def register(app: Dash, site: Site) -> None:
    pass
