"""The built-in backend for meshes, point clouds and colliders."""

from __future__ import annotations

import math
import operator
from array import array
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip._base.kernels import CUTS, await_kernels
from raygrip.ecs import Entity, World
from raygrip.scene import Material, Mesh, PointCloud
from raygrip.scene.columns import Floats, Rows, grown
from raygrip.scene.geometry import Geometry
from raygrip.scene.instances import Instances

from .backends import Backends, BoundedHits
from .bvh import layout as at
from .components import BoxCollider, Intangible, SphereCollider
from .probes import Hit, Probe, Ray, Sphere, Tip, unchecked_hit

POINT_TOLERANCE_DEG = 0.3
"""How far a ray may pass beside a cloud's point and still hit it. That is twice a hand's tremor."""

EMPTY_QUEUE = array("d", bytes(8 * 3 * 40))
"""Room for 40 entries. Unlike numpy's arrays, these give their address quickly."""

_EMPTY_BOX = (math.inf,) * 3 + (-math.inf,) * 3


class _Scene(NamedTuple):
    """What the walking kernel takes. It keeps alive the arrays that the address leads to."""

    address: int
    spread: float
    record: NDArray[np.int64]
    arrays: tuple[NDArray[Any], ...]


class ShapeBackend(Instances):
    """Finds the nearest hit of each mesh, point cloud and collider. Its kernels load with the first cast."""

    order = 0
    probes = (Ray, Tip, Sphere)

    def __init__(self, world: World) -> None:
        super().__init__(world, (Mesh, PointCloud, SphereCollider, BoxCollider), (Material, Intangible))
        self.tests = 0
        """How many times a probe has been tested against one instance's geometry or collider."""
        self.on_top: _TopShapes | None = None
        """The layer above, which is made when a material first asks for it."""
        self._scene: _Scene | None = None
        self._stack = np.empty(at.MAX_DEPTH + 2, np.int32)  # one will do, as the kernel keeps the GIL
        self._frame: Floats = np.zeros((2, 3, 4))  # likewise
        self._loaded = self._cuts = False
        self._lent: list[int] = []  # the slots that are ready for the current probe alone
        self._spread = 0.0
        self._shapes: Rows = np.empty((0, 2), np.int32)
        self._half_sizes: Floats = np.empty((0, 3))
        self._reboxed: Rows = np.empty(0, np.int32)
        self._boxes: Floats = np.empty((0, 6))
        self._balls: Floats = np.empty(0)  # the radius of a cloud's points in the world

    def cast(self, probe: Probe) -> _Walk:
        return _Walk(self, probe)

    def update(self) -> _Scene:
        """Bring both levels of the hierarchy up to date. The result is a new object if anything changed."""
        with self.table.guard:
            return self._update()

    def _update(self) -> _Scene:
        """The addresses in the result lead to the right arrays only until `table.guard` is let go."""
        if self.slots.news:
            self.slots.take_news()
        self.table.sync()
        if not self.changes and (scene := self._scene) is not None and not self._tree.rebuilt:
            return scene
        self.sync()
        before, self._scene = self._scene, None  # in case it is interrupted
        if not self._loaded:
            self._load()
        if self.table.planes.size and not self._cuts and self.table.planes.any():
            self._load_cuts()
        self._follow_changes()
        scene = self._scene = self._describe_scene(before)
        return scene

    def _follow_changes(self) -> None:
        forest, table = self._forest, self.table
        if self.slots.changed:
            for slot in self.slots.changed:
                if (geometry := self.slots.geometries[slot]) is None:
                    forest.clear(slot)
                else:
                    forest.put(slot, geometry, self.slots.snapshots[slot].form)
            self.slots.changed.clear()
            self._spread = math.tan(math.radians(POINT_TOLERANCE_DEG)) if forest.radii.any() else 0.0
        count = self._place(
            self.changes.take(),
            table.matrices,
            table.visible,
            self._shapes,
            self._half_sizes,
            self.slots.bounds,
            forest.outer_radii,
            forest.radii,
            self._boxes,
            self._balls,
            self._reboxed,
        )
        self._tree.update(self._reboxed[:count], self._boxes)

    def _describe_scene(self, before: _Scene | None) -> _Scene:
        tree, spread = self._tree, self._spread
        arrays = (
            *(tree.boxes, tree.links, tree.loose, self._boxes, self._shapes, self.table.matrices),
            *(self._half_sizes, self._balls, self._forest.records, self._stack, self._frame),
            *(self.table.limits, self.table.planes),
        )
        if before is not None and all(map(operator.is_, arrays, before.arrays)):
            return _Scene(before.address, spread, before.record, arrays)  # as addresses are slow to get
        record = np.array([len(tree.links), len(tree.loose), *(a.ctypes.data for a in arrays)], np.int64)
        return _Scene(record.ctypes.data, spread, record, arrays)

    def gather(self, cloud: Entity, matrix: Floats, radius: float) -> NDArray[np.int64] | None:
        """As `fitting.scan`, but in no order. None if the cloud has no tree that this thread may use."""
        with self.table.guard:
            if self.table.structure.is_foreign():
                return None
            self._update()
            if (row := self.rows.get(cloud)) is None or (slot := int(self.slot[row])) < 0:
                return None
            return self._forest.gather(slot, matrix, radius)

    def _tend(self, slot: int, probe: tuple[Any, ...]) -> None:
        """What is cut is posed whole, as the search for a cut's face looks beyond the probe."""
        table, rows = self.table, self.slots.rows_of(slot)
        is_cut = self._cuts and table.limits[list(rows)].max() >> at.FIRST_PLANE
        if not is_cut and self._forest.tend_near(slot, probe, lambda: table.matrices[list(rows)]):
            self._lent.append(slot)
        else:
            self._forest.tend(slot)

    def _load(self) -> None:
        from raygrip._base.jit import undispatched

        from .bvh import building, forest, trees, walking

        self._forest, self._tree = forest.Forest(), trees.InstanceTree()
        self._place, self.next_hit = building.place_instances, undispatched(walking.next_hit)
        self._loaded = True

    def _load_cuts(self) -> None:
        from raygrip._base.jit import undispatched

        await_kernels(CUTS)
        from .bvh import cut_walking

        self.next_hit, self._cuts = undispatched(cut_walking.next_hit), True

    def describe_row(self, entity: Entity, row: int) -> Geometry | None:
        if Intangible in entity:
            return None
        material = entity.get(Material)
        if (material is not None and material.on_top) != bool(self.order):
            if not self.order:
                self.on_top = self.on_top or _TopShapes(entity.world)
                self.on_top.mark_stale(entity)
            return None
        self._shapes[row, at.TWO_SIDED] = material is not None and material.double_sided
        if sphere := entity.get(SphereCollider):
            self._shapes[row, at.SHAPE], self._half_sizes[row] = at.UNIT_SPHERE, sphere.radius
        elif box := entity.get(BoxCollider):
            self._shapes[row, at.SHAPE], self._half_sizes[row] = at.UNIT_BOX, box.size / 2
        else:
            return entity.get(Mesh) or entity[PointCloud]
        return None

    def repose(self, slots: Rows) -> None:
        if self._loaded:
            self._forest.repose(slots)

    def assign_row(self, row: int, slot: int) -> None:
        super().assign_row(row, slot)
        self._shapes[row, at.SHAPE] = slot

    def clear_row(self, row: int) -> None:
        self._shapes[row, at.SHAPE] = at.NO_SHAPE
        if self.on_top and row in self.on_top.members:
            self.on_top.mark_stale(self.on_top.members[row])

    def grow(self, length: int) -> None:
        super().grow(length)
        self._shapes = grown(self._shapes, length, (at.NO_SHAPE, 0))
        self._half_sizes = grown(self._half_sizes, length)
        self._reboxed = grown(self._reboxed, length)
        self._boxes = grown(self._boxes, length, _EMPTY_BOX)
        self._balls = grown(self._balls, length)


class _TopShapes(ShapeBackend):
    """Those whose material is `on_top`. It is made in a sync, where no observer can be added."""

    order = 1  # that of the panels on top
    observes = False

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.members: dict[int, Entity] = {}
        world.resource(Backends).add(self)

    def describe_row(self, entity: Entity, row: int) -> Geometry | None:
        if Intangible not in entity and (material := entity.get(Material)) and material.on_top:
            self.members[row] = entity
        return super().describe_row(entity, row)

    def clear_row(self, row: int) -> None:
        super().clear_row(row)
        self.members.pop(row, None)


class _Walk(BoundedHits):
    """One traversal. If entities come or go on the way, it starts again and skips what it has passed."""

    __slots__ = ("_backend", "_distance", "_given", "_probe", "_queue", "_scene", "_size")
    _vetted = True

    def __init__(self, backend: ShapeBackend, probe: Probe) -> None:
        self._backend = backend
        self._scene: _Scene | None = None
        self._given: set[Entity] = set()
        self._distance = 0.0
        self._queue = EMPTY_QUEUE[:]
        self._size = at.NOT_STARTED
        self._probe: tuple[Any, ...]
        if isinstance(probe, Ray):
            start, way = probe.origin, probe.direction
            self._probe = at.RAY, start[0], start[1], start[2], way[0], way[1], way[2], probe.length, 0.0
        elif isinstance(probe, Tip):
            direction = (probe.end - probe.start).normalized() if probe.reach else (0.0, 0.0, -1.0)
            self._probe = at.SWEEP, *probe.start, *direction, probe.reach, probe.radius
        else:
            self._probe = at.SPHERE, *probe.center, 0.0, 0.0, 0.0, probe.radius, probe.radius

    def next_within(self, distance: float) -> Hit | None:
        backend = self._backend
        with backend.table.guard:
            scene = backend._update()
            if scene is not self._scene:
                self._scene, self._size = scene, at.NOT_STARTED
            try:
                while True:
                    self._size, tests, row, item, found, point, normal = backend.next_hit(
                        *self._queue.buffer_info(),
                        self._size,
                        distance,
                        scene.address,
                        scene.spread,
                        *self._probe,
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
                        self._queue *= 4
                    else:
                        backend._tend(item, self._probe)
            finally:
                if backend._lent:  # or the next probe would find only what was near this one
                    backend.repose(np.array(backend._lent, np.int32))
                    backend._lent.clear()
