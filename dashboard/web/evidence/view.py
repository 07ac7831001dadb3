from dash import Dash, html

from dashboard.web.site import Site


def layout(site: Site) -> html.Div:
    return html.Div(html.H1("Evidence"))


def register(app: Dash, site: Site) -> None:
    pass
