"""Moves attributes to new values over time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np

from raygrip._base import checks
from raygrip.ecs import Entity, World
from raygrip.scene import Color, Material, Quat, Transform, Vec3
from raygrip.scene.color import as_color
from raygrip.scene.vectors import as_quat, as_size, as_vec3

from .clock import Deadline
from .scheduler import Scripts
from .waits import Wait, named

Ease: TypeAlias = Literal["smooth", "linear", "in", "out"] | Callable[[float], float]

_EASES: dict[str, Callable[[float], float]] = {
    "smooth": lambda t: t * t * (3 - 2 * t),
    "linear": lambda t: t,
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
}


class Tweened(dict[tuple[int, str], object]):
    """A resource: the latest tween of each attribute, by its owner's id. It alone may write."""


class _Paint:
    """An entity's colour as an attribute, which its immutable material is not."""

    def __init__(self, entity: Entity) -> None:
        self._entity = entity

    @property
    def color(self) -> Color:
        return self._material().color

    @color.setter
    def color(self, color: Color) -> None:
        self._entity.insert(self._material().replace(color=color))

    def _material(self) -> Material:
        return self._entity.get(Material) or Material()


def tween(world: World, target: object, seconds: float, ease: Ease, values: Mapping[str, Any]) -> Wait[None]:
    seconds = checks.number(seconds, "A tween's seconds", low=0)
    if isinstance(ease, str):
        checks.one_of(ease, _EASES, "ease")
    curve = _EASES[ease] if isinstance(ease, str) else ease
    checks.takes(curve, "ease", "fraction")
    if not values:
        raise TypeError("A tween needs something to change, such as position=(0, 1, -1).")
    ends = {name: _like(_read(target, name), value, name) for name, value in values.items()}

    def gone() -> bool:
        return isinstance(target, Entity) and not target.alive

    async def tween() -> None:
        scripts, span, latest = world.resource(Scripts), Deadline(world, seconds), world.resource(Tweened)
        scripts.check_thread()
        starts = {} if gone() else {name: _read(target, name) for name in ends}
        latest.update({(id(target), name): span for name in starts})

        def mine() -> list[str]:
            return [name for name in starts if latest.get((id(target), name)) is span]

        try:
            while not gone() and (names := mine()):
                done, share = span.passed(), curve(span.fraction())
                for name in names:
                    value = ends[name] if done else _between(starts[name], ends[name], share)
                    setattr(_owner(target, name), name, value)
                if done:
                    break
                await scripts.next_frame()
        finally:
            for name in mine():
                del latest[id(target), name]

    return named("app.tween", tween())


def _owner(target: object, name: str) -> object:
    if not isinstance(target, Entity):
        return target
    checks.one_of(name, ("position", "rotation", "scale", "color"), "What a tween changes of an entity")
    return _Paint(target) if name == "color" else target[Transform]


def _read(target: object, name: str) -> Any:
    owner = _owner(target, name)
    if not hasattr(owner, name):
        raise AttributeError(f"{target!r} has no {name!r} to tween.{checks.suggestion(name, dir(owner))}")
    value = getattr(owner, name)
    return value.copy() if isinstance(value, np.ndarray) else value


def _like(start: object, end: Any, name: str) -> Any:
    """The end as the kind of value that the start is."""
    if isinstance(start, Vec3):
        return as_size(end, name) if name == "scale" else as_vec3(end, name)
    if isinstance(start, Quat):
        return as_quat(end, name)
    if isinstance(start, Color):
        return as_color(end, name)
    if isinstance(start, Real) and not isinstance(start, bool):
        return checks.number(end, name)
    if not isinstance(start, np.ndarray):
        raise TypeError(f"A tween changes a number, Vec3, Quat, Color or array, but {name} is {start!r}.")
    if isinstance(end, Mapping):
        raise TypeError(f"{name} is an array, so a tween must end at a whole array, not at a dict.")
    if np.shape(end) != start.shape:
        raise ValueError(f"{name} has the shape {start.shape}, and cannot end as {np.shape(end)}.")
    return np.array(end, float)


def _between(start: Any, end: Any, share: float) -> Any:
    if isinstance(start, Quat):
        return start.slerp(end, share)
    if isinstance(start, Color):
        return start.lerp(end, min(max(share, 0), 1))  # an ease may overshoot, but a colour cannot
    return start + (end - start) * share
