"""Check, clean, fit and store a cohort."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dashboard.cohorts import store
from dashboard.cohorts.cohort import MIN_DONORS, About, Cohort
from dashboard.cohorts.panel import FIT_SIZE
from dashboard.cohorts.public import DOWNLOADS, SHIPPED, fetch
from dashboard.errors import InputError
from dashboard.growth.background import impossible_covariates
from dashboard.growth.records import Records
from dashboard.growth.references import REFERENCES
from dashboard.growth.screening import Status

Progress = Callable[[str, float], Any]
"""Told what is about to be done, and the share of the work that is behind."""


@dataclass(frozen=True)
class Imported:
    cohort: Cohort
    report: list[str]
    """What was read and what was dropped. It may quote the file, so it is not stored."""


def add(name: str, read: Callable[[], Records] | None, progress: Progress = lambda *_: None) -> Imported:
    """Without `read`, the name must be one of the public downloads."""
    store.path_of(name)
    if name in SHIPPED:
        raise InputError(f"'{name}' ships with the product. Choose another name.", "name")
    if read is None and name not in DOWNLOADS:
        raise InputError(
            f"Give a file for '{name}'. Only {' and '.join(DOWNLOADS)} can be downloaded.", "file"
        )
    progress("Reading" if read else "Downloading", 0)
    records = read() if read else fetch(DOWNLOADS[name])
    report = list(records.notes)
    if odd := impossible_covariates(records):
        report.append(f"Background values of {len(odd):,} are treated as unknown. {next(iter(odd.values()))}")
    progress("Ordering", 0.3)
    cohort = Cohort.of(records, About(name, name) if read else DOWNLOADS[name].about, shows_ids=False)
    del records
    _fit(cohort, progress)
    report += [_account(cohort, measure) for measure in cohort.screening_counts]
    if len(cohort) < MIN_DONORS or not cohort.fits:
        needed = f"A cohort needs at least {MIN_DONORS} {cohort.axis.people} with repeated measurements"
        raise InputError(" ".join([f"{needed}; this has {len(cohort):,} in all.", *report]), "file")
    progress("Storing", 0.9)
    store.save(cohort)
    progress("Done", 1)
    return Imported(cohort, [f"Stored {len(cohort):,} {cohort.axis.people} as '{name}'.", *report])


def _fit(cohort: Cohort, progress: Progress) -> None:
    """Fits every measure on both references. Only measured values on WHO's keep their arrays."""
    sample = cohort.subset(np.arange(min(len(cohort), 5 * FIT_SIZE)))
    for done, measure in enumerate(cohort.measures):
        progress(f"Fitting {measure}", 0.4 + 0.5 * done / len(cohort.measures))
        for reference in REFERENCES:
            stored = reference == "who" and measure in cohort.records.observations
            if reference != "who" and not cohort.scale(measure, "who").measure.has_reference:
                continue
            if panel := (cohort if stored else sample).panel(measure, reference):
                cohort.fits[measure, reference] = (panel.stick, *panel.folds)


def _account(cohort: Cohort, measure: str) -> str:
    counts, label = cohort.screening_counts[measure], cohort.scale(measure, "who").measure.label
    dropped = "; ".join(f"{counts[s]:,} {s.reason}" for s in Status if s != Status.USED and counts[s])
    few = "" if (measure, "who") in cohort.fits else " Too few are repeated to forecast from."
    return f"{label}: {counts[Status.USED]:,} values used. Left out: {dropped or 'none'}.{few}"
