"""`App.raycast`. The general way costs several times the search for a first hit, so this has a short one."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot, inf
from threading import get_ident
from typing import Any

from raygrip.scene import Vec3

from .backends import Backends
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
        if type(origin) in _PLAIN and type(direction) in _PLAIN and length is inf:
            try:
                (x, y, z), (dx, dy, dz) = origin, direction
                if 0 < (n := hypot(dx, dy, dz)) < inf and hypot(x, y, z) < inf:
                    return self._hits(x, y, z, dx / n, dy / n, dz / n, inf)
            except (TypeError, ValueError, OverflowError):
                pass  # `Ray` says what is wrong
        ray = Ray(origin, direction, length)
        return self._hits(*ray.origin, *ray.direction, ray.length)

    def _hits(
        self, x: float, y: float, z: float, dx: float, dy: float, dz: float, far: float
    ) -> Iterator[Hit]:
        shapes, table, thread, size, first = self._shapes, self._table, get_ident(), NOT_STARTED, None
        if (owner := table.structure.thread) is not None and owner != thread:
            table.structure.check_thread()
        with table.guard:
            scene = shapes._scene
            moved = table.touched or table.pending or table.moved_together or shapes.changes.parts
            if scene is None or moved or shapes.slots.news or shapes._tree.rebuild:
                scene = shapes._update()
            while self._backends._alone is shapes:  # which it may no longer be, as nothing is read until now
                size, tests, row, item, distance, _, _ = found = shapes.next_hit(
                    self._address, self._numbers, size, far, scene[0], scene[1],
                    RAY, x, y, z, dx, dy, dz, far, 0.0,
                )  # fmt: skip
                shapes.tests += tests
                if row >= 0 and (entity := table.entities[row]) is not None:
                    first = lazy_hit(entity, distance, found)
                    break
                if row == NO_HIT:
                    return
                if row == QUEUE_FULL:
                    self._queue *= 4
                    self._address, self._numbers = self._queue.buffer_info()
                elif row == NEEDS_TREE:
                    shapes._forest.tend(item)
        still = table.still.get(thread) or table.still.setdefault(thread, object())
        if first is not None:
            yield first
        rest = self._backends.cast(unchecked_ray((x, y, z), (dx, dy, dz), far))
        rest._thread, rest._still = thread, still
        for hit in rest:
            if first is None or (hit.entity is not first.entity and hit.distance >= first.distance):
                yield hit
