"""The file format: MCAP, with JSON messages and binary ones. `docs/recording.md` describes it."""

from __future__ import annotations

import math
from typing import Any

VERSION = 1
"""It goes up only for a change that an older reader would misread. A new field of `Input` is none."""

PROFILE = "raygrip"
INPUT_TOPIC, MARKER_TOPIC, LOG_TOPIC, CHANNEL_TOPIC = "/input", "/markers", "/logs/", "/channels/"
ORIGIN_TOPIC, DROP_TOPIC, ARRAY_TOPIC, IMAGE_TOPIC = "/origin", "/dropped", "/arrays/", "/images/"

BINARY_TOPICS = ARRAY_TOPIC, IMAGE_TOPIC
BINARY_ENCODING = "raygrip.binary"
"""A line of JSON, and after it the bytes that it describes."""

SPELLED_OUT = "NaN", "Infinity", "-Infinity"

_STAMP = {"time_ns": {"type": "integer"}, "frame": {"type": "integer"}}
_TEXT, _NUMBERS = {"type": "string"}, {"type": "array", "items": {"type": "number"}}
_FIELDS: dict[str, tuple[str, dict[str, Any]]] = {
    MARKER_TOPIC: ("Marker", {"text": _TEXT}),
    DROP_TOPIC: ("Drop", {"name": _TEXT}),
    ORIGIN_TOPIC: ("Origin", {"position": _NUMBERS, "rotation": _NUMBERS, "scale": _NUMBERS}),
    LOG_TOPIC: (
        "Log",
        {
            "dtype": {"enum": ["bool", "int", "float", "str"]},
            "value": {},
            "names": {"type": "array", "items": _TEXT},
            "pose": {"type": "boolean"},
            "frame_id": _TEXT,
        },
    ),
}


class RecordingError(ValueError):
    """Raised when a file is not a recording that this version of raygrip can read."""


class RecordingWarning(UserWarning):
    """The warning that a recording is truncated, as after a crash."""


def schema_of(topic: str) -> tuple[str, dict[str, Any]]:
    """Its name and its JSON schema."""
    name, fields = _FIELDS.get(topic, _FIELDS[LOG_TOPIC])
    return name, {"type": "object", "properties": {**_STAMP, **fields}}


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
