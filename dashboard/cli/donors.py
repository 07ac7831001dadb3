"""`peoplelikeme donors list | add | remove`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.options import Reading, with_option_groups
from dashboard.cli.terminal import progress_bar, say, show_table

app = typer.Typer(help="List, import and remove cohorts of donors.", no_args_is_help=True)


@app.command("list")
def list_cohorts() -> None:
    """Show the cohorts that can be matched against."""
    from dashboard.cohorts.catalogue import Catalogue
    from dashboard.cohorts.public import DOWNLOADS

    catalogue = Catalogue()
    cohorts = {cohort.about.name: cohort for cohort in catalogue.cohorts()}
    rows = [(name, c.about.source, ", ".join(c.measures), f"{len(c):,}") for name, c in cohorts.items()]
    show_table(["Name", "Source", "Measures", "People"], rows, left=3)
    for problem in catalogue.problems().values():
        say(problem)
    for name, download in DOWNLOADS.items():
        if name not in cohorts:
            say(f"'peoplelikeme donors add {name}' downloads {download.summary}.")


@app.command()
@with_option_groups
def add(
    name: str,
    reading: Reading,
    file: Annotated[Path | None, typer.Argument(help="CSV, xlsx or Parquet. None for a download.")] = None,
) -> None:
    """Check, clean, fit and store a cohort; or download smocc or berkeley-full."""
    from dashboard.cohorts import importing, store
    from dashboard.formats.limits import COHORT_LIMITS
    from dashboard.formats.reading import read_path

    read = None if file is None else partial(read_path, file, reading.options(), COHORT_LIMITS)
    replaces = name in store.stored()
    with progress_bar() as progress:
        imported = importing.add(name, read, progress)
    for line in imported.report:
        say(line)
    if replaces:
        say(f"It replaces the earlier '{name}'.")


@app.command()
def remove(name: str) -> None:
    """Delete an imported cohort."""
    from dashboard.cohorts import store

    store.remove(name)
    say(f"Removed '{name}'.")
