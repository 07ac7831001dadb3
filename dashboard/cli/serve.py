"""`peoplelikeme serve`."""

from typing import Annotated

from typer import Option

from dashboard.cli.options import Reading


def serve(
    reading: Reading,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8050,
    donors: Annotated[str | None, Option(metavar="NAME|FILE", help="The cohort to start with.")] = None,
) -> None:
    """Serve the dashboard. This is also what happens without a command."""
    from waitress import serve

    from dashboard.cohorts.catalogue import Catalogue, named_or_read
    from dashboard.web.app import create_app

    given = named_or_read(donors, reading.options(), shows_ids=False)[0] if donors else None
    app = create_app(Catalogue(given))
    print(f"People Like Me is at http://{host}:{port}/", flush=True)
    serve(app.server, host=host, port=port)
