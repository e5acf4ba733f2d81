"""Reads and writes the values inside any component, whose code may raise at every step."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
import inspect
import math
import numbers
import reprlib
import sys
import typing
from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from typing import Any, Literal, TypeAlias

import numpy as np

from raygrip import ui
from raygrip.ecs import Entity
from raygrip.scene import Color, GlobalTransform, Lines, PointCloud, Quat

from .subject import one_line, title_of

FieldPath: TypeAlias = tuple[Any, ...]
"""A component's type, and then a name, key or index for each level."""
Kind: TypeAlias = Literal[
    "group", "shown", "switch", "choice", "number", "text", "color", "rotation", "vector", "literal"
]

MOST_ITEMS = 100
_UPDATED = {(PointCloud, "size"), (Lines, "width")}
"""They are set through `update`."""
_UNLISTED = {GlobalTransform: {"bounds", "matrix"}, ui.Widget: {"entity", "parent", "panel", "children"}}
"""The first are measured over every vertex, and the tree shows the others."""
_BRIEF = reprlib.Repr()
_BRIEF.maxother = _BRIEF.maxstring = 80


@dataclasses.dataclass(frozen=True, eq=False)
class ValueField:
    entity: Entity
    path: FieldPath
    value: Any
    """What was read, or the exception that reading raised."""
    kind: Kind
    choices: Mapping[str, object] = dataclasses.field(default_factory=dict)
    unfolded: bool = False

    @property
    def name(self) -> str:
        return self.path[0].__name__ if len(self.path) == 1 else one_line(str(self.path[-1]))

    def write(self, value: object) -> None:
        """Set it in place, or replace what is immutable around it. If that raises, nothing has changed."""
        component = self.entity[self.path[0]]
        if (new := _written(component, self.path[1:], value)) is component:
            self.entity.mark_changed(self.path[0])
        else:
            self.entity.insert(new)


def fields_of(entity: Entity, component: object, flipped: set[FieldPath]) -> Iterator[ValueField]:
    """A heading, and what is unfolded below it. `flipped` has what the user has folded or unfolded."""

    def walk(owner: object, path: FieldPath, unfolded: bool) -> Iterator[ValueField]:
        unfolded ^= path in flipped
        yield ValueField(entity, path, owner, "group", unfolded=unfolded)
        for key in _keys_of(owner) if unfolded else ():
            try:
                value = _read(owner, key)
                choices = _choices_of(owner, key, value)
                kind = _kind_of(value, choices, _is_writable(owner, key))
            except Exception as error:
                value, choices, kind = error, {}, "shown"
            if kind == "group":
                yield from walk(value, (*path, key), False)
            else:
                yield ValueField(entity, (*path, key), value, kind, choices)

    editable = not is_internal(component) and any(_is_writable(component, key) for key in _keys_of(component))
    return walk(component, (type(component),), editable)


def is_internal(component: object) -> bool:
    """Whether it is one of raygrip's that has no public name."""
    package, _, rest = type(component).__module__.partition(".")
    exported = getattr(sys.modules.get(f"raygrip.{rest.partition('.')[0]}"), "__all__", ())
    return package == "raygrip" and type(component).__name__ not in exported


def summary_of(value: object) -> str:
    try:
        if isinstance(value, Exception):
            return one_line(f"{type(value).__name__}: {value}")
        if isinstance(value, Entity):
            return title_of(value)
        if isinstance(value, enum.Enum):
            return str(value.name)
        if inspect.isroutine(value):
            return f"{value.__name__}()"
        if isinstance(value, np.ndarray):
            return f"{value.dtype} array {value.shape}"
        if _is_vector(value):
            return ", ".join(map(number_text, typing.cast(Any, value)))
        if type(value) in (list, tuple, dict, set, frozenset):
            return f"{type(value).__name__} of {len(typing.cast(Any, value)):,}"
        return one_line(number_text(value) if isinstance(value, float) else _BRIEF.repr(value))
    except Exception as error:
        return f"its repr raises {type(error).__name__}"


def number_text(number: float) -> str:
    if isinstance(number, numbers.Integral):
        return str(number)
    return f"{round(number, 4) + 0.0:.10g}" if abs(number) >= 1e-3 or abs(number) < 1e-12 else f"{number:.3g}"


def angles_of(rotation: Quat) -> tuple[float, float, float]:
    """The yaw, pitch and roll for `Quat.from_euler`."""
    ahead = rotation.forward
    yaw = math.degrees(math.atan2(-ahead.x, -ahead.z)) if math.hypot(ahead.x, ahead.z) > 1e-9 else 0.0
    pitch = math.degrees(math.atan2(ahead.y, math.hypot(ahead.x, ahead.z)))
    right = Quat.from_euler(yaw_deg=yaw, pitch_deg=pitch).inverse() * (rotation * (1, 0, 0))
    return yaw, pitch, math.degrees(math.atan2(right.y, right.x))


def with_item(items: Any, index: int, value: object) -> Any:
    """A tuple like this one, or the same list or array, with another item."""
    if not isinstance(items, tuple):
        items[index] = value
        return items
    parts = (*items[:index], value, *items[index + 1 :])
    kind: Any = type(items)
    return kind(*parts) if hasattr(items, "_fields") else parts


def _is_vector(value: object) -> bool:
    if not isinstance(value, tuple | list | np.ndarray) or getattr(value, "ndim", 1) != 1:
        return False
    return 2 <= len(value) <= 4 and all(
        isinstance(x, numbers.Real) and not isinstance(x, bool) for x in value
    )


def _kind_of(value: object, choices: Mapping[str, object], writable: bool) -> Kind:
    kind: Kind
    if choices:
        kind = "choice"
    elif isinstance(value, bool | np.bool_):
        kind = "switch"
    elif isinstance(value, numbers.Real):
        kind = "number" if abs(float(value)) < 2**53 else "literal"
    elif isinstance(value, str):  # a field of one line would lose the breaks
        kind = "shown" if len(value) > 1000 else "text" if value.isprintable() else "literal"
    elif isinstance(value, Color | Quat):
        kind = "color" if isinstance(value, Color) else "rotation"
    elif _is_vector(value):
        kind = "vector"
    elif value is None:
        kind = "literal"
    else:
        opaque = isinstance(value, Entity | ui.Widget) or callable(value) or getattr(value, "ndim", 1) != 1
        return "shown" if opaque or not _keys_of(value) else "group"
    return kind if writable else "shown"


def _is_indexed(owner: object) -> bool:
    return isinstance(owner, list | tuple | np.ndarray) and not hasattr(owner, "_fields")


def _keys_of(owner: Any) -> list[Hashable]:
    kind: type = type(owner)
    try:
        if isinstance(owner, Mapping):
            return list(islice(owner, MOST_ITEMS))
        if _is_indexed(owner):
            return list(range(min(len(owner), MOST_ITEMS)))
        names = dict.fromkeys([*_declared(kind), *islice(getattr(owner, "__dict__", ()), MOST_ITEMS)])
        return [name for name in names if name[0] != "_"]
    except Exception:
        return []


@functools.lru_cache(256)
def _declared(kind: type) -> list[str]:
    names = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    names += getattr(kind, "_fields", ())
    for base in kind.__mro__:
        names += (name for name, member in vars(base).items() if inspect.isdatadescriptor(member))
    unlisted = {name for base in kind.__mro__ for name in _UNLISTED.get(base, ())}
    return [name for name in names if name not in unlisted]


def _read(owner: Any, key: Any) -> Any:
    return owner[key] if isinstance(owner, Mapping) or _is_indexed(owner) else getattr(owner, key)


def _is_writable(owner: object, key: Any) -> bool:
    member = getattr(type(owner), key, None) if isinstance(key, str) else None
    return not isinstance(member, property) or member.fset is not None or (type(owner), key) in _UPDATED


def _choices_of(owner: object, key: Any, value: object) -> Mapping[str, object]:
    if isinstance(value, enum.Enum):
        members = {str(each.name): each for each in type(value)}
        return members if value in members.values() else {}
    kind: type = type(owner)
    options = _literals(kind, key) if isinstance(key, str) else ()
    is_one = isinstance(value, str | int | None) and value in options
    return {str(each): each for each in options} if is_one else {}


@functools.lru_cache(1024)
def _literals(kind: type, name: str) -> tuple[object, ...]:
    """The values that a field may have, if its annotation lists them all."""
    with contextlib.suppress(Exception):  # as an annotation may name what cannot be looked up
        home = next(base for base in kind.__mro__ if name in inspect.get_annotations(base))
        alone = {
            "__annotations__": {name: inspect.get_annotations(home)[name]},
            "__module__": home.__module__,
        }
        hint = typing.get_type_hints(type("Field", (), alone))[name]
        if typing.get_origin(hint) is Literal:
            return typing.get_args(hint)
        first, last = typing.get_args(hint)
        if typing.get_origin(first) is Literal and last is type(None):
            return *typing.get_args(first), None
    return ()


def _written(owner: Any, path: FieldPath, value: object) -> Any:
    """The owner itself if it could be changed in place, or else a changed copy."""
    key, rest = path[0], path[1:]
    if rest and key == "style" and isinstance(owner, ui.Widget):
        new: Any = _written(getattr(owner.style, rest[0]), rest[1:], value) if rest[1:] else value
        owner.restyle(**{rest[0]: new})
        return owner
    if rest:
        inner = _read(owner, key)
        if (value := _written(inner, rest, value)) is inner:
            return owner
    if isinstance(owner, dict) or _is_indexed(owner):
        return with_item(owner, key, value)
    if isinstance(owner, tuple):
        return typing.cast(Any, owner)._replace(**{key: value})
    if (type(owner), key) in _UPDATED:
        owner.update(**{key: value})
        return owner
    if parameters := getattr(owner, "__dataclass_params__", None):
        if parameters.frozen:
            return getattr(type(owner), "replace", dataclasses.replace)(owner, **{key: value})
        # Ours check their values as they are made. Making one of the app's might do anything.
        if type(owner).__module__.startswith("raygrip.") and key in inspect.signature(type(owner)).parameters:
            dataclasses.replace(owner, **{key: value})
    setattr(owner, key, value)
    return owner
