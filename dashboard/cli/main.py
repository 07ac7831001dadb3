"""Gathers the commands. Each imports its libraries when it runs, so that start-up stays quick."""

import sys

import typer

from dashboard.errors import InputError

app = typer.Typer(
    help="Find earlier children who grew alike, and forecast a child's growth from them.",
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, and so a child's data.
)


def main() -> None:
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
