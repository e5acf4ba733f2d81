"""`Input` as JSON and back, with its schema. All three follow from its fields, so none can be forgotten."""

from __future__ import annotations

import dataclasses
import functools
import operator
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from raygrip.scene import Quat, Vec3
from raygrip.xr import Input
from raygrip.xr.skeleton import JOINTS_SHAPE

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}


class Codec(NamedTuple):
    schema: dict[str, Any]
    decode: Callable[[Any], Any]
    encode: Callable[[Any], Any] | None = None
    """`None` where `json` takes the value as it is."""
    dtype: type = float
    shape: tuple[int, ...] | None = ()
    """As a column. `None` for what has no fixed shape."""
    parts: dict[str, Codec] | None = None


def input_codec() -> Codec:
    return _codec_of(Input)


def columns(codec: Codec, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Codec]]:
    """Every field at the end of a branch that has a fixed shape."""
    for name, part in (codec.parts or {}).items():
        if part.parts:
            yield from columns(part, (*path, name))
        elif part.shape is not None:
            yield (*path, name), part


@functools.cache
def _codec_of(kind: Any) -> Codec:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return Codec({"type": _SCALARS[kind]}, kind, dtype=kind)
    if kind in (Vec3, Quat):
        return _numbers(len(kind._fields), kind._make)
    if dataclasses.is_dataclass(kind):
        return _structure(kind)
    if types.NoneType in arguments:
        return _optional(_codec_of(arguments[0]))
    if origin is tuple and arguments[-1] is ...:
        return _sequence(_codec_of(arguments[0]))
    if origin is tuple:
        return _numbers(len(arguments), tuple)
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        schema = {"type": "array", "items": _numbers(JOINTS_SHAPE[1], tuple).schema}
        return Codec(schema, _joints, np.ndarray.tolist, shape=JOINTS_SHAPE)
    raise TypeError(f"A field of Input has the type {kind!r}, for which there is no codec.")


def _numbers(count: int, make: Callable[[Any], Any]) -> Codec:
    def decode(values: list[Any]) -> Any:
        if len(values) != count:
            raise ValueError(f"{values} should be {count} numbers")
        return make(map(float, values))

    schema = {"type": "array", "items": {"type": "number"}, "minItems": count, "maxItems": count}
    return Codec(schema, decode, shape=(count,))


def _joints(rows: list[Any]) -> Any:
    joints = np.array(rows, np.float64).reshape(JOINTS_SHAPE)
    joints.flags.writeable = False
    return joints


def _optional(inner: Codec) -> Codec:
    encode = inner.encode
    return inner._replace(
        schema={**inner.schema, "type": [inner.schema["type"], "null"]},
        decode=lambda value: None if value is None else inner.decode(value),
        encode=encode and (lambda value: None if value is None else encode(value)),
    )


def _sequence(item: Codec) -> Codec:
    encode = item.encode or (lambda value: value)
    schema = {"type": "array", "items": item.schema}
    return Codec(
        schema,
        lambda items: tuple(map(item.decode, items)),
        lambda items: list(map(encode, items)),
        shape=None,
    )


def _structure(kind: Any) -> Codec:
    hints = get_type_hints(kind)
    parts = {field.name: _codec_of(hints[field.name]) for field in dataclasses.fields(kind)}
    values_of = operator.attrgetter(*parts)
    nested = [(name, part.encode) for name, part in parts.items() if part.encode]

    def encode(value: Any) -> dict[str, Any]:
        result = dict(zip(parts, values_of(value), strict=True))
        for name, encode_part in nested:
            result[name] = encode_part(result[name])
        return result

    def decode(fields: dict[str, Any]) -> Any:
        """A field that the file lacks has its default, and one that only the file has is left out."""
        return kind(**{name: parts[name].decode(value) for name, value in fields.items() if name in parts})

    schema = {"type": "object", "properties": {name: part.schema for name, part in parts.items()}}
    return Codec(schema, decode, encode, parts=parts)
