"""The file format: MCAP, with JSON messages. `docs/recording.md` describes it."""

from __future__ import annotations

import math
from typing import Any

VERSION = 1
"""It goes up only for a change that an older reader would misread. A new field of `Input` is none."""

PROFILE = "raygrip"
INPUT_TOPIC, MARKER_TOPIC, LOG_TOPIC, CHANNEL_TOPIC = "/input", "/markers", "/logs/", "/channels/"

_STAMP = {"time_ns": {"type": "integer"}, "frame": {"type": "integer"}}
MARKER_SCHEMA = {"type": "object", "properties": {**_STAMP, "text": {"type": "string"}}}
LOG_SCHEMA = {
    "type": "object",
    "properties": {**_STAMP, "dtype": {"enum": ["bool", "int", "float", "str"]}, "value": {}},
}


class RecordingError(ValueError):
    """A file is no recording that this version can read."""


class RecordingWarning(UserWarning):
    """A recording ends early, as after a crash."""


def channel_schema(value: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": {**_STAMP, "value": value}}


def check_name(name: object, whose: str) -> None:
    if not (isinstance(name, str) and name and name.isprintable()):
        raise ValueError(f"{whose} name must be a line of text, not {name!r}.")


def spell_out(value: Any) -> Any:
    """With "NaN", "Infinity" and "-Infinity" for the floats that JSON lacks. `float()` reads them back."""
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, dict):
        return {key: spell_out(item) for key, item in value.items()}
    return [spell_out(item) for item in value] if isinstance(value, list | tuple) else value
