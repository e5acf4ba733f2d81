"""`App.raycast`. The general way costs several times the search for a first hit, so this has a short one."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot, inf
from threading import get_ident
from typing import Any

from raygrip.scene import Vec3

from .backends import Backends, HitStream
from .bvh.layout import NEEDS_TREE, NO_HIT, NOT_STARTED, QUEUE_FULL, RAY
from .probes import Hit, Ray, lazy_hit, unchecked_ray
from .shapes import EMPTY_QUEUE, ShapeBackend

_PLAIN = frozenset((tuple, Vec3, list))


class Raycaster:
    def __init__(self, backends: Backends, shapes: ShapeBackend) -> None:
        self._backends, self._shapes, self._table = backends, shapes, shapes.table
        self._queue = EMPTY_QUEUE[:]  # one will do, under the table's guard
        self._address, self._numbers = self._queue.buffer_info()

    def cast(self, origin: Any, direction: Any, length: float) -> Iterator[Hit]:
        """Gives what `Backends.cast(Ray(...))` gives."""
        if self._backends._alone is not self._shapes:
            return self._backends.cast(Ray(origin, direction, length))
        hits = _Hits()
        hits.caster, hits.first, hits.rest = self, None, None
        if type(origin) in _PLAIN and type(direction) in _PLAIN and length is inf:
            try:
                (x, y, z), (dx, dy, dz) = origin, direction
                if 0 < (n := hypot(dx, dy, dz)) < inf and hypot(x, y, z) < inf:
                    hits.ray = x, y, z, dx / n, dy / n, dz / n, inf
                    return hits
            except (TypeError, ValueError, OverflowError):
                pass  # `Ray` says what is wrong
        ray = Ray(origin, direction, length)
        hits.ray = *ray.origin, *ray.direction, ray.length
        return hits


class _Hits(Iterator[Hit]):
    """The first comes from one call of the kernel, and any others from a `HitStream`."""

    __slots__ = ("caster", "first", "ray", "rest", "still", "thread")
    caster: Raycaster
    ray: tuple[float, ...]
    first: Hit | None
    rest: HitStream | None

    def __next__(self) -> Hit:
        caster, size = self.caster, NOT_STARTED
        shapes, table = caster._shapes, caster._table
        if self.first is not None or self.rest is not None or caster._backends._alone is not shapes:
            return self._later()
        thread = self.thread = get_ident()
        if (owner := table.structure.thread) is not None and owner != thread:
            table.structure.check_thread()
        x, y, z, dx, dy, dz, far = self.ray
        with table.guard:
            scene = shapes._scene
            moved = table.touched or table.pending or table.moved_together or shapes.changes.parts
            if scene is None or moved or shapes.slots.news or shapes._tree.rebuild:
                scene = shapes._update()
                if caster._backends._alone is not shapes:  # as something came to be on top
                    return self._later()
            while True:
                found = shapes.next_hit(
                    caster._address, caster._numbers, size, far, scene[0], scene[1],
                    RAY, x, y, z, dx, dy, dz, far, 0.0,
                )  # fmt: skip
                size, tests, row, item, distance, _, _ = found
                shapes.tests += tests
                if row >= 0 and (entity := table.entities[row]) is not None:
                    self.still = table.still.get(thread) or table.still.setdefault(thread, object())
                    hit = self.first = lazy_hit(entity, distance, found)
                    return hit
                if row == NO_HIT:
                    raise StopIteration
                if row == QUEUE_FULL:
                    caster._queue *= 4
                    caster._address, caster._numbers = caster._queue.buffer_info()
                elif row == NEEDS_TREE:
                    shapes._forest.tend(item)

    def _later(self) -> Hit:
        first = self.first
        if self.rest is None:
            self.rest = self.caster._backends.cast(unchecked_ray(self.ray[:3], self.ray[3:6], self.ray[6]))
            if first is not None:
                self.rest._thread, self.rest._still = self.thread, self.still
        hit = next(self.rest)
        while first is not None and (hit.entity is first.entity or hit.distance < first.distance):
            hit = next(self.rest)
        return hit
