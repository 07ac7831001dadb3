"""The file in which a clinician keeps a child. Every version ever written must stay readable."""

import json
from typing import Any

from pydantic import ValidationError

from dashboard.errors import InputError
from dashboard.growth.child import Child

FORMAT = "people-like-me child"
VERSION = 1


def dumps(child: Child) -> str:
    return json.dumps(
        {"format": FORMAT, "version": VERSION, "child": child.model_dump(mode="json")}, indent=1
    )


def saved_child(document: dict[str, Any]) -> Child:
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError("This child was saved by a newer version of People Like Me. Update to open it.")
    if version != VERSION:
        raise InputError("The saved child is damaged: its version is not a number that is known.")
    try:
        return Child.model_validate(document.get("child"))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part)[:40] for part in ("child", *first["loc"]))
        raise InputError(f"The saved child is damaged at {where}: {first['msg']}.") from None
