"""The app factory."""

from functools import partial

from dash import Dash

from dashboard.cohorts.catalogue import Catalogue
from dashboard.paths import ASSETS
from dashboard.web import frames, shell
from dashboard.web.site import Site

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="ICON">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(catalogue: Catalogue | None = None) -> Dash:
    app = Dash(
        __name__,
        title="People Like Me",
        update_title="",
        assets_folder=str(ASSETS),
        suppress_callback_exceptions=True,  # Views other than Explore are mounted only while open.
        enable_mcp=False,
    )
    app.index_string = _INDEX.replace("ICON", app.get_asset_url("logo.svg"))
    site = Site(catalogue or Catalogue(), app.get_relative_path, is_local=lambda: True)
    app.layout = shell.layout(site)
    shell.register(app, site)
    prefix = app.config.routes_pathname_prefix
    app.server.add_url_rule(f"{prefix}_frame", "frame", partial(frames.answer, site), methods=["POST"])
    return app
