"""`peoplelikeme simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from dashboard.cli.outfile import check_target, write_table
from dashboard.errors import InputError

if TYPE_CHECKING:
    from dashboard.studies.evidence import Agreement

DECIMALS = 6


def simulate(
    study: Annotated[Literal["study1", "study2"], Argument(help="Which of the paper's studies to run.")],
    out: Annotated[Path, Option(help="The CSV file for the results, in the paper's columns.")],
    replicates: Annotated[int | None, Option(help="By default 1,000 for study1, 10,000 for study2.")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same results with any --workers.")] = 1,
    fresh: Annotated[bool, Option("--fresh", help="Draw new samples instead of using the paper's.")] = False,
    size: Annotated[int, Option(help="Rows in a sample. Any other size than 500 implies --fresh.")] = 500,
    k: Annotated[int, Option(help="Matches to draw a donor from.")] = 5,
    blend: Annotated[
        list[float] | None, Option(help="A blend to try instead of the paper's. Repeatable.")
    ] = None,
    squared: Annotated[
        bool, Option(help="Scale the squared Mahalanobis distance, as behind the paper's tables.")
    ] = True,
    workers: Annotated[int | None, Option(help="Processes to use. By default one per core.")] = None,
    densities: Annotated[Path | None, Option(help="For study2, a CSV file for Figures 6 and 7.")] = None,
) -> None:
    """Rerun a simulation study of the blended-distance paper."""
    from rich.console import Console
    from rich.progress import Progress

    from dashboard.studies import evidence, study1, study2
    from dashboard.studies.design import Design

    design = Design(replicates, seed, fresh, size, k, tuple(blend) if blend else None, squared)
    check_target(out)
    if densities:
        if study != "study2":
            raise InputError("Only study2 has densities.", "densities")
        if densities.resolve() == out.resolve():
            raise InputError("--densities and --out must be different files.", "densities")
        check_target(densities)

    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task(study, total=None)

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)

        if study == "study1":
            table = study1.run(design, workers, progress)
        else:
            results = study2.run(design, workers, progress)
            table = results.table()

    write_table(table.round(DECIMALS), out)
    if densities:
        write_table(results.densities().round(DECIMALS), densities)
    typer.echo(f"Wrote {len(table)} rows to {out}.")
    if design == Design(replicates, seed):
        typer.echo(_summary(evidence.compare(study, table)))


def _summary(agreement: "Agreement") -> str:
    gaps = ", ".join(f"{name} {gap:.3f}" for name, gap in agreement.largest_gaps.items())
    rows = agreement.rows
    return f"{rows['agrees'].sum()} of {len(rows)} rows agree with the paper. Largest differences: {gaps}."
