"""The shapes that pointers have, in world space, and what they hit."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeAlias

from raygrip._base.checks import count, number, positive
from raygrip.ecs import Entity
from raygrip.scene import Vec3, VecLike
from raygrip.scene.space import ROUNDING, Space
from raygrip.scene.vectors import as_direction, as_vec3

_set, _new_vector = object.__setattr__, tuple.__new__
_NOWHERE = (0.0, 0.0, 0.0)


def _setters(frozen: Any) -> list[Callable[[Any, Any], None]]:
    """Those of a dataclass's slots, which are twice as fast as `_set`."""
    return [vars(frozen)[field.name].__set__ for field in fields(frozen)]


@dataclass(frozen=True, slots=True, init=False)
class Ray:
    """A probe that starts at `origin` and extends along `direction` for `length` metres."""

    origin: Vec3
    direction: Vec3
    length: float

    def __init__(self, origin: VecLike, direction: VecLike, length: float = math.inf) -> None:
        _set_origin(self, as_vec3(origin, "A ray's origin"))
        x, y, z = direction if type(direction) is Vec3 else _NOWHERE
        if type(x) is type(y) is type(z) is float and 0 < (size := math.hypot(x, y, z)) < math.inf:
            _set_direction(self, _new_vector(Vec3, (x / size, y / size, z / size)))  # as every frame's are
        else:
            _set_direction(self, as_direction(direction, "A ray's direction"))
        plain = type(length) is float and length >= 0
        _set_length(self, length if plain or length == math.inf else number(length, "A ray's length", low=0))

    @property
    def reach(self) -> float:
        """The greatest distance that a hit can have."""
        return self.length

    def at(self, distance: float) -> Vec3:
        """Return the point at this distance along the ray."""
        (x, y, z), (dx, dy, dz) = self.origin, self.direction
        return _new_vector(Vec3, (x + dx * distance, y + dy * distance, z + dz * distance))


_set_origin, _set_direction, _set_length = _setters(Ray)


def unchecked_ray(origin: VecLike, unit_direction: VecLike, length: float) -> Ray:
    ray = object.__new__(Ray)
    _set_origin(ray, _new_vector(Vec3, map(float, origin)))
    _set_direction(ray, _new_vector(Vec3, unit_direction))
    _set_length(ray, length)
    return ray


@dataclass(frozen=True, slots=True, init=False)
class Tip:
    """A probe for a small sphere that moved from `start` to `end`, such as a fingertip since the last frame.

    It hits surfaces only from the front. A hit's distance is how far the sphere had moved when it touched.
    """

    start: Vec3
    end: Vec3
    radius: float

    def __init__(self, start: VecLike, end: VecLike, radius: float = 0.005) -> None:
        _set(self, "start", as_vec3(start, "A tip's start"))
        _set(self, "end", as_vec3(end, "A tip's end"))
        _set(self, "radius", positive(radius, "A tip's radius"))
        number(self.reach, "The distance from a tip's start to its end")

    @property
    def reach(self) -> float:
        """The greatest distance that a hit can have."""
        return self.start.distance(self.end)

    def at(self, distance: float) -> Vec3:
        """Return `end`, whatever the distance."""
        return self.end


@dataclass(frozen=True, slots=True, init=False)
class Sphere:
    """A probe that hits everything within `radius` of `center`.

    A hit's distance is measured from the centre.
    """

    center: Vec3
    radius: float

    def __init__(self, center: VecLike, radius: float) -> None:
        _set(self, "center", as_vec3(center, "A sphere's center"))
        _set(self, "radius", number(radius, "A sphere's radius", low=0))

    @property
    def reach(self) -> float:
        """The greatest distance that a hit can have."""
        return self.radius

    def at(self, distance: float) -> Vec3:
        """Return `center`, whatever the distance."""
        return self.center


Probe: TypeAlias = Ray | Tip | Sphere


def has_moved(before: Probe, after: Probe, size: float) -> bool:
    """A new length or radius is no movement, and nor is a tip that starts and ends where it last ended."""
    if isinstance(before, Ray) and isinstance(after, Ray):
        gap = math.dist(before.origin, after.origin) + math.dist(before.direction, after.direction) * size
    else:
        gap = math.dist(before.at(0), after.at(0)) + math.dist(before.at(size), after.at(size))
    return gap > ROUNDING * size


def moved_by(probe: Probe, step: Space) -> Probe:
    if isinstance(probe, Ray):
        return Ray(
            step.to_world(probe.origin), step.direction(probe.direction), probe.length * abs(step.size)
        )
    if isinstance(probe, Tip):
        return Tip(step.to_world(probe.start), step.to_world(probe.end), probe.radius * abs(step.size))
    return Sphere(step.to_world(probe.center), probe.radius * abs(step.size))


def check_probe(probe: object) -> None:
    if not isinstance(probe, Probe):
        raise TypeError(f"A probe must be a Ray, Tip or Sphere, not {probe!r}.")


class _LazyFields:
    __slots__ = ("_found",)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """Only an empty slot comes here. Most who cast a ray of their own read no point or normal."""
            if name not in ("point", "normal", "index"):
                raise AttributeError(f"'Hit' object has no attribute {name!r}", name=name, obj=self)
            item, _, point, normal = self._found[-4:]
            _set_point(self, _new_vector(Vec3, point))
            _set_normal(self, _new_vector(Vec3, normal))
            _set_index(self, item if item >= 0 else None)
            return getattr(self, name)


@dataclass(frozen=True, slots=True, init=False)
class Hit(_LazyFields):
    """The place where a ray or another probe meets an entity, in world space.

    ```python
    app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -2)))
    hit = next(app.raycast((0, 1.5, 0), (0, 0, -1)))
    print(hit.entity, hit.distance, hit.point)
    ```
    """

    entity: Entity
    distance: float
    point: Vec3
    normal: Vec3
    """The unit normal of the surface, on the side that the probe came from."""
    index: int | None
    """The index of the triangle or point that was hit, or `None` for colliders and panels."""

    def __init__(
        self, entity: Entity, distance: float, point: VecLike, normal: VecLike, index: int | None = None
    ) -> None:
        if not isinstance(entity, Entity):
            raise TypeError(f"A hit's entity must be an Entity, as spawn() returns, not {entity!r}.")
        _set_entity(self, entity)
        _set_distance(self, number(distance, "A hit's distance", low=0))
        _set_point(self, as_vec3(point, "A hit's point"))
        _set_normal(self, as_direction(normal, "A hit's normal"))
        _set_index(self, None if index is None else count(index, "A hit's index"))


_set_entity, _set_distance, _set_point, _set_normal, _set_index = _setters(Hit)


def unchecked_hit(entity: Entity, distance: float, point: VecLike, normal: VecLike, index: int | None) -> Hit:
    """A hit from floats that are known to be right, without the cost of checking them."""
    hit = object.__new__(Hit)
    _set_entity(hit, entity)
    _set_distance(hit, distance)
    _set_point(hit, _new_vector(Vec3, point))
    _set_normal(hit, _new_vector(Vec3, normal))
    _set_index(hit, index)
    return hit


_new, _set_found = object.__new__, vars(_LazyFields)["_found"].__set__


def lazy_hit(entity: Entity, distance: float, found: tuple[Any, ...]) -> Hit:
    """A hit from the walking kernel's result, which ends in the item, distance, point and normal."""
    hit = _new(Hit)
    _set_entity(hit, entity)
    _set_distance(hit, distance)
    _set_found(hit, found)
    return hit
