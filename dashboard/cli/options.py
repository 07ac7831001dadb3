"""Options that several commands share, declared once."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

if TYPE_CHECKING:
    from dashboard.forecasting.settings import Settings
    from dashboard.formats.options import ReadOptions
    from dashboard.growth.ages import Axis


def _rare(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="Rarer settings", **more)


def _file(help: str, *names: str) -> Any:
    return Option(*names, help=help, rich_help_panel="Where a file leaves doubt")


@dataclass
class Matching:
    forecast_age: Annotated[str, Option(metavar="AGE", help="Such as 6w, 15m or 1.25y.")]
    now: Annotated[str | None, Option(metavar="AGE", help="Use no measurement after this age.")] = None
    donors: Annotated[
        str | None, Option(metavar="NAME|FILE", help="By default the cohort with the most eligible donors.")
    ] = None
    blend: Annotated[float, Option(help="1 matches on the prediction, 0 on the history.")] = 0.5
    k: Annotated[str, Option(metavar="N|auto", help="The number of matches, or learn it.")] = "10"
    method: Annotated[Literal["ranked", "scaled"], Option(help="How the distances are blended.")] = "ranked"
    below: Annotated[str | None, Option(metavar="LIMIT", help="The chance of being below 150 or -2sd.")] = (
        None
    )
    above: Annotated[str | None, Option(metavar="LIMIT", help="The chance of being above it.")] = None
    weights: Annotated[Literal["equal", "inverse"], _rare("Inverse: closer matches count for more.")] = (
        "equal"
    )
    similarity: Annotated[Literal["mahalanobis", "frechet", "lsml"], _rare("How histories are compared.")] = (
        "mahalanobis"
    )
    same_sex: Annotated[bool, _rare("Match within the same sex.", "--same-sex/--any-sex")] = True
    same_term: Annotated[bool, _rare("Match preterm with preterm, term with term.", "--same-term")] = False
    span_from: Annotated[str | None, _rare("Match on all ages from this one on.", metavar="AGE")] = None
    reference: Annotated[Literal["who", "cdc"], _rare("The growth reference.")] = "who"
    link: Annotated[
        Literal["identity", "log", "logit"] | None, _rare("By default logit with a limit, else identity.")
    ] = None
    score_scale: Annotated[
        Literal["linear", "mean"], _rare("Match on the linear predictor or the fitted mean.")
    ] = "linear"
    stepwise: Annotated[bool, _rare("Also forecast in steps, matching again after each.", "--stepwise")] = (
        False
    )

    def settings(self, axis: "Axis", measure: str) -> "Settings":
        from dashboard.forecasting.settings import Settings

        return Settings.parse(axis, **asdict(self) | {"donors": None, "measure": measure})


@dataclass
class Reading:
    measure: Annotated[str, Option(help="height, weight, bmi, head, or any other column.")] = "height"
    time_column: Annotated[str | None, Option("--time", help="A column to use instead of age.")] = None
    sex: Annotated[Literal["female", "male"] | None, _file("For those whose sex is not given.")] = None
    sex_codes: Annotated[Literal["1m2f", "1f2m", "0f1m", "0m1f"] | None, _file("What the codes mean.")] = None
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, _file("Day, month or year first.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, _file("The decimal mark in 1.234.")] = None
    age_unit: Annotated[Literal["days", "weeks", "months", "years"] | None, _file("Of the ages.")] = None
    height_unit: Annotated[Literal["cm", "mm", "m", "in"] | None, _file("Of the heights.")] = None
    weight_unit: Annotated[Literal["kg", "g", "lb"] | None, _file("Of the weights.")] = None
    head_unit: Annotated[Literal["cm", "mm", "m", "in"] | None, _file("Of the head sizes.")] = None

    def options(self) -> "ReadOptions":
        from dashboard.formats.options import ReadOptions

        return ReadOptions(**asdict(self))


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of each dataclass parameter, and hands the command the dataclass."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def run(**given: Any) -> None:
        filled = {
            name: groups[name](**{field: given.pop(field) for field in fields[name]}) for name in groups
        }
        command(**given, **filled)

    flat = [field for name, own in parameters.items() for field in fields.get(name, {name: own}).values()]
    run.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in flat}
    return run
