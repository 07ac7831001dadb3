"""One target, as entered: the form in which the browser holds it and a saved file stores it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from dashboard.growth.ages import Axis

Sex = Literal["female", "male"]
Position = Literal["lying", "standing"]
Name = Annotated[str, Field(max_length=200)]

MAX_MEASUREMENTS = 5000

# Covariates with a clinical meaning. Any other name is an ordinary predictor.
GESTATION = "gestation_weeks"
BIRTH_WEIGHT = "birth_weight_kg"
MOTHER_HEIGHT = "mother_height_cm"
FATHER_HEIGHT = "father_height_cm"


class Strict(BaseModel):
    """An immutable record that refuses unknown fields and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


class Measurement(Strict):
    measure: Name
    """`height` (cm), `weight` (kg), `head` (cm), `bmi`, or the name of any other column."""
    age: float
    """Years since birth, never corrected for gestation; or a number on the child's own time axis."""
    value: float
    position: Position | None = None
    confirmed: bool = False
    """The clinician vouches for it, so it is used even if it looks implausible."""


class Child(Strict):
    id: Name = ""
    sex: Sex | None = None
    birth_date: date | None = None
    covariates: dict[Name, float] = Field(default={}, max_length=200)
    measurements: tuple[Measurement, ...] = Field(default=(), max_length=MAX_MEASUREMENTS)
    time_column: Name | None = None
    """Names the time axis when that is not age."""

    @property
    def axis(self) -> Axis:
        return Axis(self.time_column)
