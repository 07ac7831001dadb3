"""Any supported file to `Records`."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dashboard.errors import InputError
from dashboard.formats.limits import CHILD_LIMITS, Limits
from dashboard.formats.options import NO_OPTIONS, ReadOptions
from dashboard.growth.ages import DAYS_PER_YEAR, Axis
from dashboard.growth.records import Observations, Records

if TYPE_CHECKING:
    import pandas as pd


def read(data: bytes, options: ReadOptions = NO_OPTIONS, limits: Limits = CHILD_LIMITS) -> Records:
    import pandas as pd

    return read_frame(pd.read_csv(io.BytesIO(data), dtype={"id": str}), options)


def read_path(path: Path | str, options: ReadOptions = NO_OPTIONS, limits: Limits = CHILD_LIMITS) -> Records:
    try:
        return read(Path(path).read_bytes(), options, limits)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None


def read_frame(frame: "pd.DataFrame", options: ReadOptions = NO_OPTIONS) -> Records:
    import pandas as pd

    person, ids = pd.factorize(frame["id"].astype(str) if "id" in frame else np.full(len(frame), ""))
    first = frame.groupby(person).first()
    sex = first["sex"].map({"female": 0, "male": 1}).fillna(-1) if "sex" in frame else np.full(len(ids), -1)
    born = None
    measures = {"height": "height_cm", "weight": "weight_kg", "head": "head_cm"}
    covariates = [name for name in ("gestation_weeks", "birth_weight_kg") if name in frame]
    if options.time_column:
        age = frame[options.time_column]
        others = [name for name in frame.select_dtypes("number") if name not in ("id", options.time_column)]
        covariates = [name for name in others if frame[name].groupby(person).nunique().max() <= 1]
        measures = {name: name for name in others if name not in covariates}
    elif "date" in frame:
        born = first["birth_date"].to_numpy().astype("datetime64[D]")
        age = (pd.to_datetime(frame["date"]) - pd.to_datetime(frame["birth_date"])).dt.days / DAYS_PER_YEAR
    elif "age_days" in frame:
        age = frame["age_days"] / DAYS_PER_YEAR
    else:
        age = frame["age_months"] / 12 if "age_months" in frame else frame["age_years"]
    observations = {}
    for measure, name in measures.items():
        if name in frame:
            rows = (frame[name].notna() & age.notna()).to_numpy()
            observations[measure] = Observations.of(person[rows], age[rows], frame[name][rows])
    return Records(
        np.asarray(ids, object),
        np.asarray(sex, np.int8),
        observations,
        {name: first[name].to_numpy(float) for name in covariates},
        Axis(options.time_column),
        born,
    )
