"""The built-in backend for meshes, point clouds and colliders."""

from __future__ import annotations

import math
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Entity, World
from raygrip.scene import Material, Mesh, PointCloud
from raygrip.scene.columns import Floats, Rows, grown
from raygrip.scene.geometry import Geometry
from raygrip.scene.instances import Instances

from .backends import BoundedHits
from .bvh import layout as at
from .components import BoxCollider, Intangible, SphereCollider
from .probes import Hit, Probe, Ray, Sphere, Tip, unchecked_hit

POINT_TOLERANCE_DEG = 0.3
"""How far a ray may pass beside a cloud's point and still hit it. That is twice a hand's tremor."""

_EMPTY_BOX = (math.inf,) * 3 + (-math.inf,) * 3


@dataclass(frozen=True, slots=True, eq=False)
class _Scene:
    """What the walking kernel takes. It keeps alive the arrays that the address leads to."""

    address: int
    spread: float
    arrays: tuple[NDArray[Any], ...]


class ShapeBackend(Instances):
    """Finds the nearest hit of each mesh, point cloud and collider. Its kernels load with the first cast."""

    order = 0
    probes = (Ray, Tip, Sphere)

    def __init__(self, world: World) -> None:
        super().__init__(world, (Mesh, PointCloud, SphereCollider, BoxCollider), (Material, Intangible))
        self.tests = 0
        """How many times a probe has been tested against one instance's geometry or collider."""
        self._scene: _Scene | None = None
        self._stack = np.empty(at.MAX_DEPTH + 2, np.int32)  # one will do, as the kernel keeps the GIL
        self._shapes: Rows = np.empty((0, 2), np.int32)
        self._half_sizes: Floats = np.empty((0, 3))
        self._frames: Floats = np.empty((0, 2, 3, 4))
        self._boxes: Floats = np.empty((0, 6))
        self._balls: Floats = np.empty(0)  # the radius of a cloud's points in the world
        self._lock = threading.Lock()

    def cast(self, probe: Probe) -> _Walk:
        return _Walk(self, probe)

    def update(self) -> _Scene:
        """Bring both levels of the hierarchy up to date."""
        self.sync()
        with self._lock:
            if self._scene is None:
                self._load()
            elif not (self.changes or self.slots.changed or self._tree.rebuilt):
                return self._scene
            forest, tree, table = self._forest, self._tree, self.table
            for slot in self.slots.changed:
                forest.put(slot, self.slots.geometries[slot])
            self.slots.changed.clear()
            rows = self.changes.take()
            self._place(
                rows,
                table.matrices,
                table.visible,
                self._shapes,
                self._half_sizes,
                self.slots.bounds,
                forest.radii,
                self._frames,
                self._boxes,
                self._balls,
            )
            tree.update(rows, self._boxes)
            spread = math.tan(math.radians(POINT_TOLERANCE_DEG)) if forest.radii.any() else 0.0
            arrays = (
                *(tree.boxes, tree.links, tree.loose),
                *(self._boxes, self._shapes, self._frames, self._balls, forest.records, self._stack),
            )
            record = np.array([len(tree.links), len(tree.loose), *(a.ctypes.data for a in arrays)], np.int64)
            self._scene = _Scene(record.ctypes.data, spread, (record, *arrays))
            return self._scene

    def tend(self, slot: int) -> None:
        with self._lock:
            self._forest.tend(slot)

    def gather(self, cloud: Entity, matrix: Floats, radius: float, found: NDArray[np.int64]) -> int | None:
        """As `fitting.scan`, but in no order. None if the cloud has no tree, as it is not picked."""
        self.update()
        if (slot := int(self.slot[self.table.rows[cloud]])) < 0:
            return None
        with self._lock:
            return self._forest.gather(slot, matrix, radius, found)

    def _load(self) -> None:
        from .bvh import building, forest, trees, walking

        self._forest, self._tree = forest.Forest(), trees.InstanceTree()
        self._place, self.next_hit = building.place_instances, walking.next_hit

    def _describe(self, entity: Entity, row: int) -> Geometry | None:
        if Intangible in entity:
            return None
        material = entity.get(Material)
        self._shapes[row, at.TWO_SIDED] = material is not None and material.double_sided
        if sphere := entity.get(SphereCollider):
            self._shapes[row, at.SHAPE], self._half_sizes[row] = at.UNIT_SPHERE, sphere.radius
        elif box := entity.get(BoxCollider):
            self._shapes[row, at.SHAPE], self._half_sizes[row] = at.UNIT_BOX, box.size / 2
        else:
            return entity.get(Mesh) or entity[PointCloud]
        return None

    def _assign(self, row: int, slot: int) -> None:
        super()._assign(row, slot)
        self._shapes[row, at.SHAPE] = slot

    def _clear(self, row: int) -> None:
        self._shapes[row, at.SHAPE] = at.NO_SHAPE

    def _grow(self, length: int) -> None:
        super()._grow(length)
        self._shapes = grown(self._shapes, length, (at.NO_SHAPE, 0))
        self._half_sizes = grown(self._half_sizes, length)
        self._frames = grown(self._frames, length)
        self._boxes = grown(self._boxes, length, _EMPTY_BOX)
        self._balls = grown(self._balls, length)


class _Walk(BoundedHits):
    """One traversal. If entities come or go on the way, it starts again and skips what it has passed."""

    _vetted = True

    def __init__(self, backend: ShapeBackend, probe: Probe) -> None:
        self._backend = backend
        self._scene: _Scene | None = None
        self._given: set[Entity] = set()
        self._distance = 0.0
        self._queue: Floats = np.empty((40, 3))  # numpy keeps blocks of under a kilobyte at hand
        self._size = at.NOT_STARTED
        self._probe: tuple[Any, ...]
        if isinstance(probe, Ray):
            (x, y, z), (dx, dy, dz) = probe.origin, probe.direction
            self._probe = at.RAY, x, y, z, dx, dy, dz, probe.length, 0.0
        elif isinstance(probe, Tip):
            direction = (probe.end - probe.start).normalized() if probe.reach else (0.0, 0.0, -1.0)
            self._probe = at.SWEEP, *probe.start, *direction, probe.reach, probe.radius
        else:
            self._probe = at.SPHERE, *probe.center, 0.0, 0.0, 0.0, probe.radius, probe.radius

    def next_within(self, distance: float) -> Hit | None:
        backend = self._backend
        scene = backend.update()
        if scene is not self._scene:
            self._scene, self._size = scene, at.NOT_STARTED
        while True:
            self._size, tests, row, item, found, point, normal = backend.next_hit(
                self._queue, self._size, distance, scene.address, scene.spread, *self._probe
            )
            backend.tests += tests
            if row >= 0:
                entity = backend.table.entities[row]
                if entity is not None and entity not in self._given and found >= self._distance:
                    self._given.add(entity)
                    self._distance = found
                    return unchecked_hit(entity, found, point, normal, item if item >= 0 else None)
            elif row == at.NO_HIT:
                return None
            elif row == at.QUEUE_FULL:
                self._queue = grown(self._queue, 4 * len(self._queue))
            else:
                backend.tend(item)
