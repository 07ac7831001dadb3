"""The public cohorts: three that ship with the product, and two that are downloaded on request."""

import hashlib
import io
from dataclasses import dataclass
from functools import cache
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from dashboard.cohorts.cohort import About, Cohort
from dashboard.errors import InputError
from dashboard.formats.options import ReadOptions
from dashboard.formats.reading import read_frame, read_path
from dashboard.growth.records import Records
from dashboard.paths import DATA

_BERKELEY_LIMITS = "Born in 1928-29, nearly all of European descent. Children today reach puberty earlier."

SHIPPED = {
    "content": About(
        "content",
        "CONTENT (Lima)",
        "Checkley's CONTENT study, from the R package refund",
        "GPL-2 or later",
        "Infants from two low-income districts of Lima. Few were followed past their first birthday.",
    ),
    "berkeley": About(
        "berkeley",
        "Berkeley (California)",
        "Tuddenham and Snyder 1954, from the R package fda",
        "GPL-2 or later",
        _BERKELEY_LIMITS,
    ),
    "pbcseq": About(
        "pbcseq",
        "Mayo Clinic liver trial",
        "Murtaugh et al. 1994, from the R package survival",
        "LGPL-2 or later",
        "Adults with primary biliary cholangitis, enrolled in 1974-84. Death and transplantation ended "
        "follow-up, so those measured late are healthier than those who started.",
    ),
}


@dataclass(frozen=True)
class Download:
    about: About
    summary: str
    offer: str
    """What it adds, in few enough words to stand beside a slider."""
    reach: dict[str, float]
    """The age up to which it can forecast each measure."""
    url: str
    sha256: str
    columns: dict[str, str]
    """The R data frame's columns, and their names in a clean table."""


DOWNLOADS = {
    "smocc": Download(
        About(
            "smocc",
            "SMOCC (Netherlands)",
            "Herngreen et al. 1994, from the R package brokenstick",
            "MIT",
            "Dutch infants born in 1988-89. This extract holds no weights after birth.",
        ),
        "200 Dutch infants from birth to 2 years: length, gestation and birth weight",
        "Reach 2 years with 200 Dutch infants.",
        {"height": 2},
        "https://raw.githubusercontent.com/growthcharts/brokenstick/"
        "fba3b43c39d57810c703eb08d0f01ba327d255a5/data/smocc_200.rda",
        "609fa58d69411c5148dc8ad1849e1f6f3b577f280c6d6d74488fe5549999108a",
        {"age": "age_years", "ga": "gestation_weeks", "bw": "birth_weight_g", "hgt": "height_cm"},
    ),
    "berkeley-full": Download(
        About(
            "berkeley-full",
            "Berkeley from birth (California)",
            "Tuddenham and Snyder 1954, from the R package sitar",
            "GPL-2 or later",
            _BERKELEY_LIMITS,
        ),
        "136 Californian children from birth to 21 years: height and weight",
        "Reach later ages with the full Berkeley study.",
        {"height": 18, "weight": 10, "bmi": 18},
        "https://raw.githubusercontent.com/statist7/sitar/"
        "b7174bb39020d723a87b7a8652e47cbf94a80ec6/data/berkeley.rda",
        "0e32e47ea1b9076ff4e46cea7d10f7a8b2efe7c369635ef329f0110856ce5d6e",
        {"age": "age_years", "height": "height_cm", "weight": "weight_kg"},
    ),
}
_MAX_DOWNLOAD = 1_000_000


@cache
def shipped(name: str) -> Cohort:
    options = ReadOptions(time_column="month" if name == "pbcseq" else None)
    return Cohort.of(read_path(DATA / "cohorts" / f"{name}.csv", options), SHIPPED[name])


def fetch(download: Download) -> Records:
    """Nothing is parsed unless its checksum is the published one.

    An error's first sentence stands alone where there is no room for the rest.
    """
    try:
        with urlopen(download.url, timeout=20) as response:
            data = response.read(_MAX_DOWNLOAD)
    except HTTPError as error:
        error.close()
        raise InputError(f"The download was refused (HTTP {error.code}). Nothing was changed.") from None
    except (OSError, HTTPException):
        raise InputError(
            f"This computer seems to be offline. {download.about.title} is downloaded from GitHub, which "
            "could not be reached. Nothing was changed."
        ) from None
    if hashlib.sha256(data).hexdigest() != download.sha256:
        raise InputError("The download has the wrong checksum. It was not used, and nothing was changed.")
    import rdata

    parsed = rdata.parser.parse_file(io.BytesIO(data), extension=".rda")
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "tbl_df": rdata.conversion.dataframe_constructor}
    (frame,) = rdata.conversion.convert(parsed, classes, default_encoding="ascii").values()
    frame = frame.rename(columns=str)[["id", "sex", *download.columns]].rename(columns=download.columns)
    return read_frame(frame, ReadOptions(sex_codes="1m2f"))
