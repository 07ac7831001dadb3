"""Everything that a user can choose about a forecast."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError

from dashboard.errors import InputError
from dashboard.formats.options import ReadOptions
from dashboard.growth.ages import Axis
from dashboard.growth.child import Name, Strict
from dashboard.growth.references import ReferenceName
from dashboard.matching.averaging import Weighting
from dashboard.matching.blending import Method
from dashboard.matching.links import Link, ScoreScale

Similarity = Literal["mahalanobis", "frechet", "lsml"]
SIMILARITIES: dict[Similarity, str] = {
    "mahalanobis": "Mahalanobis distance",
    "frechet": "Fréchet distance",
    "lsml": "Learned distance",
}
MAX_K = 100


class Threshold(Strict):
    """A yes/no question about the value at the forecast age."""

    side: Literal["below", "above"]
    value: float
    in_sd: bool = False

    @classmethod
    def parse(cls, side: Literal["below", "above"], written: str | float) -> Self:
        """`150` is in the measure's unit, `-2sd` is a z-score."""
        text = str(written).lower().replace(" ", "").replace("−", "-").replace(",", ".")
        try:
            return cls(side=side, value=float(text.removesuffix("sd")), in_sd=text.endswith("sd"))
        except ValueError:
            raise InputError(f"'{written}' is not a threshold. Write a number, or -2sd.", side) from None


class Settings(Strict):
    """Ages are years since birth, also for a preterm child, or numbers on the cohort's time axis."""

    forecast_age: float | None = Field(None, description="Default: the next milestone that donors reach.")
    now: float | None = Field(None, description="Later measurements are not used. Default: the last one.")
    donors: Name | None = Field(None, description="Default: the cohort with the most eligible donors.")
    measure: Name = "height"
    blend: float = Field(0.5, ge=0, le=1, description="1 matches on the prediction, 0 on the history.")
    k: Annotated[int, Field(ge=1)] | Literal["auto"] = Field(10, description="auto also sets weights.")
    method: Method = "ranked"
    weights: Weighting = "equal"
    similarity: Similarity = "mahalanobis"
    same_sex: bool = True
    same_term: bool = Field(False, description="Match preterm with preterm, and term with term.")
    span_from: float | None = Field(None, description="Match on all ages from here to the forecast age.")
    reference: ReferenceName = "who"
    threshold: Threshold | None = None
    link: Link | None = Field(None, description="Default: logit with a threshold, otherwise identity.")
    score_scale: ScoreScale = Field("linear", description="Match on the linear predictor or the fitted mean.")
    stepwise: bool = Field(False, description="Also forecast step by step, matching again after each step.")

    @classmethod
    def parse(cls, axis: Axis, **written: Any) -> Self:
        """From options as people write them: ages like `15m`, `below` or `above`, None for a default."""
        given = {name: value for name, value in written.items() if value is not None}
        for name in given.keys() & {"forecast_age", "now", "span_from"}:
            given[name] = axis.parse(given[name], name)
        if {"below", "above"} <= given.keys():
            raise InputError("Ask one question at a time: below or above.", "above")
        for side in ("below", "above"):
            if side in given:
                given["threshold"] = Threshold.parse(side, given.pop(side))
        try:
            return cls(**given)
        except ValidationError as error:
            raise input_error(error) from None

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def split_options(options: dict[str, Any]) -> tuple[ReadOptions, dict[str, Any]]:
    """Separates those about reading a file from those for `Settings.parse`. `measure` is both."""
    named = {"time_column" if name == "time" else name: value for name, value in options.items()}
    reading = {name: value for name, value in named.items() if name in ReadOptions.model_fields}
    try:
        return ReadOptions(**reading), {n: v for n, v in named.items() if n == "measure" or n not in reading}
    except ValidationError as error:
        raise input_error(error) from None


def input_error(error: ValidationError) -> InputError:
    first = error.errors()[0]
    field = str(first["loc"][0]) if first["loc"] else None
    return InputError(f"{field}: {first['msg']}." if field else f"{first['msg']}.", field)
