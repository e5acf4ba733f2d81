"""Values as JSON and back, with their schema. All three follow from the type, so none can be forgotten."""

from __future__ import annotations

import dataclasses
import functools
import numbers
import operator
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from raygrip.scene import Quat, Vec3
from raygrip.xr import Input, Pose, Trackers
from raygrip.xr.skeleton import JOINTS_SHAPE

_SCALARS = {bool: "boolean", int: "integer", float: "number", str: "string"}
_TAKES: dict[type, Any] = {bool: (bool, np.bool_), int: numbers.Integral, float: numbers.Real, str: str}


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
    return _codec_of(Input, ours=True)


def pose_codec() -> Codec:
    return _codec_of(Pose, ours=True)


def channel_codec(kind: Any) -> Codec:
    return _codec_of(kind, ours=False)


def columns(codec: Codec, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Codec]]:
    """Every field at the end of a branch that has a fixed shape."""
    for name, part in (codec.parts or {}).items():
        if part.parts:
            yield from columns(part, (*path, name))
        elif part.shape is not None:
            yield (*path, name), part


@functools.cache
def _codec_of(kind: Any, ours: bool) -> Codec:
    """The values of `Input` are ours, so they need no checks or copies, and its arrays are joints."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        encode = None if ours else lambda value: kind(_expect(value, _TAKES[kind]))
        return Codec({"type": _SCALARS[kind]}, kind, encode, kind)
    if kind in (Vec3, Quat) or (origin is tuple and set(arguments) == {float}):
        codec = _numbers(len(arguments), tuple) if origin else _numbers(len(kind._fields), kind._make)
        return codec if ours else codec._replace(encode=lambda value: list(codec.decode(value)))
    if kind is Trackers:
        poses = _mapping(_codec_of(Pose, ours))
        return poses._replace(decode=lambda items: Trackers(poses.decode(items)))
    if dataclasses.is_dataclass(kind):
        return _structure(kind, ours)
    if len(arguments) == 2 and types.NoneType in arguments:
        return _optional(_codec_of(arguments[arguments[0] is types.NoneType], ours))
    if arguments and (origin is list or (origin is tuple and arguments[-1] is ...)):
        return _sequence(_codec_of(arguments[0], ours), origin)
    if arguments and origin is tuple:
        return _fixed([_codec_of(part, ours) for part in arguments], tuple)
    if arguments and origin is dict and arguments[0] is str:
        return _mapping(_codec_of(arguments[1], ours))
    if np.ndarray in (kind, origin) or getattr(origin or kind, "__name__", "") == "NDArray":
        if not ours:
            return Codec({}, _array, lambda value: _numeric(value).tolist(), shape=None)
        schema = {"type": "array", "items": _numbers(JOINTS_SHAPE[1], tuple).schema}
        return Codec(schema, _joints, np.ndarray.tolist, shape=JOINTS_SHAPE)
    raise TypeError(
        f"The type {kind!r} cannot be recorded. Use bool, int, float, str, Vec3, Quat or np.ndarray, "
        "or of those a dataclass, X | None, list[X], tuple[X, ...], tuple[X, Y] or dict[str, X]."
    )


def _expect(value: Any, kinds: Any) -> Any:
    if not isinstance(value, kinds):
        raise TypeError(f"{value!r} is of the wrong type")
    return value


def _numeric(value: Any) -> Any:
    if (array := np.array(value)).dtype.kind not in "biuf":
        raise TypeError(f"{value!r} is no array of numbers")
    return array


def _array(rows: Any) -> Any:
    array = np.array(rows)
    if array.dtype.kind == "U":  # where NaN is spelled out
        array = np.array(rows, object).astype(float)
    array.flags.writeable = False
    return array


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
        schema={**inner.schema, "type": [inner.schema["type"], "null"]} if inner.schema else {},
        decode=lambda value: None if value is None else inner.decode(value),
        encode=encode and (lambda value: None if value is None else encode(value)),
    )


def _sequence(item: Codec, make: Callable[[Any], Any]) -> Codec:
    encode = item.encode or (lambda value: value)
    return Codec(
        {"type": "array", "items": item.schema},
        lambda items: make(map(item.decode, _expect(items, list))),
        lambda items: list(map(encode, _expect(items, (list, tuple, np.ndarray)))),
        shape=None,
    )


def _fixed(items: list[Codec], make: Callable[[Any], Any]) -> Codec:
    def convert(values: Any, converters: list[Any]) -> list[Any]:
        if len(values) != len(items):
            raise ValueError(f"{values} should have {len(items)} items")
        return [one(value) for one, value in zip(converters, values, strict=True)]

    return Codec(
        {"type": "array", "minItems": len(items), "maxItems": len(items)},
        lambda values: make(convert(values, [item.decode for item in items])),
        lambda values: convert(values, [item.encode for item in items]),
    )


def _mapping(item: Codec) -> Codec:
    encode = item.encode or (lambda value: value)
    return Codec(
        {"type": "object", "additionalProperties": item.schema},
        lambda items: {key: item.decode(value) for key, value in items.items()},
        lambda items: {_expect(key, str): encode(value) for key, value in items.items()},
        shape=None,
    )


def _structure(kind: Any, ours: bool) -> Codec:
    hints = get_type_hints(kind)
    parts = {
        field.name: _codec_of(hints[field.name], ours) for field in dataclasses.fields(kind) if field.init
    }
    values_of = operator.attrgetter(*parts, "__class__", "__class__")  # so that it always gives a tuple
    nested = [(name, part.encode) for name, part in parts.items() if part.encode]

    def encode(value: Any) -> dict[str, Any]:
        result = dict(zip(parts, values_of(value), strict=False))
        for name, encode_part in nested:
            result[name] = encode_part(result[name])
        return result

    def decode(fields: dict[str, Any]) -> Any:
        """A field that the file lacks has its default, and one that only the file has is left out."""
        return kind(**{name: parts[name].decode(value) for name, value in fields.items() if name in parts})

    schema = {"type": "object", "properties": {name: part.schema for name, part in parts.items()}}
    return Codec(schema, decode, encode, parts=parts)
