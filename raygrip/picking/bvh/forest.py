"""The trees of meshes and point clouds, each made only when a probe reaches its geometry.

A good tree sorts its items in space, which takes about a second for a million. So a large geometry first
gets a tree over its items as they come, in one pass. Scans and models tend to keep neighbours together,
and then that is nearly as good. Once searching it has cost about as much as sorting would, it is sorted
on a thread. Which tree is in use never changes a result.
"""

from __future__ import annotations

import weakref
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from raygrip.scene import Mesh
from raygrip.scene.columns import Floats, Rows, grown
from raygrip.scene.geometry import Geometry

from . import fitting
from . import layout as at
from .trees import build_tree

TRIANGLES_PER_LEAF, POINTS_PER_LEAF = 4, 32
QUICK_SORT = 1500
"""Up to this many items are sorted on the spot."""
TESTS_PER_SORT = 16
"""For each item, how many tests a makeshift tree may cost before it is sorted."""

_NO_FACES: Rows = np.empty((0, 3), np.int32)
_ENDLESS = 1 << 62


@dataclass(frozen=True, slots=True)
class Tree:
    """A tree over faces, or over vertices if `faces` is None. Its leaves hold ranges of `order`."""

    vertices: Floats
    faces: Rows | None
    order: Rows
    links: Rows
    boxes: Floats
    makeshift: bool
    """It was not sorted for these vertices."""

    @classmethod
    def sorted(cls, vertices: Floats, faces: Rows | None) -> Tree:
        count, leaf_size = _sizes(vertices, faces)
        items, finite = np.empty((count, 6)), np.empty(count, np.int32)
        count = fitting.box_items(vertices, _NO_FACES if faces is None else faces, items, finite)
        boxes, links, order = build_tree(items[:count], leaf_size)
        return cls(vertices, faces, finite[order], links.copy(), boxes.copy(), makeshift=False)

    @classmethod
    def unsorted(cls, vertices: Floats, faces: Rows | None) -> Tree:
        count, leaf_size = _sizes(vertices, faces)
        links = np.empty((2 * (count // leaf_size + 1), 2), np.int32)
        links = links[: fitting.halve(count, leaf_size, links)]
        order = np.arange(count, dtype=np.int32)
        return cls(vertices, faces, order, links, np.empty((0, 6)), makeshift=True).refitted(vertices)

    def refitted(self, vertices: Floats) -> Tree:
        boxes = np.empty((len(self.links), 6))
        fitting.fit(vertices, _NO_FACES if self.faces is None else self.faces, self.order, self.links, boxes)
        return replace(self, vertices=vertices, boxes=boxes, makeshift=True)

    def suits(self, vertices: Floats, faces: Rows | None) -> bool:
        """Faces stay neighbours as a mesh bends. New points may have nothing to do with the old."""
        return self.faces is faces and (faces is not None or self.vertices is vertices)


_sorted: weakref.WeakKeyDictionary[Geometry, Tree] = weakref.WeakKeyDictionary()
"""Each geometry's latest sorted tree, which any thread may leave here, for any world."""


def prepare(geometry: Geometry) -> None:
    vertices, faces = _parts(geometry)
    known = _sorted.get(geometry)
    if known is not None and known.vertices is vertices and known.faces is faces:
        return
    if faces is None or faces.max(initial=-1) < len(vertices):  # or else another thread is amid an update
        _sort(geometry, vertices, faces)


def _sort(geometry: Geometry, vertices: Floats, faces: Rows | None) -> Tree:
    tree = _sorted[geometry] = Tree.sorted(vertices, faces)
    return tree


def _parts(geometry: Geometry) -> tuple[Floats, Rows | None]:
    return geometry._vertices, geometry.faces if isinstance(geometry, Mesh) else None


def _outer_radius(geometry: Geometry | None) -> float:
    """It keeps the box of a round mesh tight however that is turned. Large meshes are not worth the pass."""
    if not isinstance(geometry, Mesh) or len(geometry.vertices) > QUICK_SORT * 2:
        return np.inf
    with np.errstate(over="ignore", invalid="ignore"):
        offsets = geometry.vertices - (geometry.bounds[0] + geometry.bounds[1]) / 2
        return float(np.sqrt(np.einsum("ij,ij->i", offsets, offsets).max(initial=0)))


def _sizes(vertices: Floats, faces: Rows | None) -> tuple[int, int]:
    return (len(vertices), POINTS_PER_LEAF) if faces is None else (len(faces), TRIANGLES_PER_LEAF)


@dataclass(slots=True)
class _Plot:
    """One slot. It keeps alive every array whose address is in the slot's record."""

    geometry: Geometry
    tree: Tree | None = None
    normals: Floats | None = None
    sorting: Future[Tree] | None = None


class Forest:
    """A record for each slot, through which the walking kernel reaches that geometry's arrays in place."""

    _sorter = ThreadPoolExecutor(1, "raygrip-sort")

    def __init__(self) -> None:
        self.records: NDArray[np.int64] = np.empty((0, at.RECORD_SIZE), np.int64)
        self.radii: Floats = np.empty(0)  # of a cloud's points, and zero for a mesh
        self.outer_radii: Floats = np.empty(0)  # of a sphere around all of it, from the middle of its bounds
        self._plots: dict[int, _Plot] = {}

    def put(self, slot: int, geometry: Geometry | None) -> None:
        """Note that the slot's geometry came, went or was reshaped."""
        room = 1 << slot.bit_length()
        self.records, self.radii = grown(self.records, room), grown(self.radii, room)
        self.records[slot, at.READY] = False
        self.radii[slot] = 0 if geometry is None else geometry._margin
        self.outer_radii = grown(self.outer_radii, room)
        self.outer_radii[slot] = _outer_radius(geometry)
        if (plot := self._plots.get(slot)) and plot.geometry is not geometry:
            del self._plots[slot]
            if plot.sorting is not None:
                plot.sorting.cancel()
        if geometry is not None and slot not in self._plots:
            self._plots[slot] = _Plot(geometry)

    def tend(self, slot: int) -> Tree:
        """Make the slot ready for a search, with the best tree that can be had without a wait."""
        plot, record = self._plots[slot], self.records[slot]
        if plot.sorting is not None and plot.sorting.done():
            sorting, plot.sorting = plot.sorting, None
            sorting.result()
        tree = self._best_tree(plot)
        patience = TESTS_PER_SORT * max(len(tree.order), QUICK_SORT) if tree.makeshift else _ENDLESS
        if plot.tree is not None and plot.tree.order is tree.order:
            patience = min(patience, int(record[at.PATIENCE]))
        if patience <= 0 and len(tree.order) <= QUICK_SORT:
            tree, patience = _sort(plot.geometry, tree.vertices, tree.faces), _ENDLESS
        elif patience <= 0:
            plot.sorting = plot.sorting or self._sorter.submit(
                _sort, plot.geometry, tree.vertices, tree.faces
            )
            patience = 1  # so that every search looks for the result
        normals = plot.geometry.normals if isinstance(plot.geometry, Mesh) else None
        arrays = tree.boxes, tree.links, tree.order, tree.vertices, tree.faces, normals
        record[:] = True, patience, len(tree.links), *(0 if a is None else a.ctypes.data for a in arrays)
        plot.tree, plot.normals = tree, normals
        return tree

    def gather(self, slot: int, matrix: Floats, radius: float, found: NDArray[np.int64]) -> int:
        """As `fitting.scan` over a cloud, but in no order."""
        tree = self.tend(slot)
        count, in_vain = fitting.gather(
            tree.vertices, tree.order, tree.links, tree.boxes, matrix, radius, found
        )
        self.records[slot, at.PATIENCE] -= in_vain
        return count

    @staticmethod
    def _best_tree(plot: _Plot) -> Tree:
        vertices, faces = _parts(plot.geometry)
        tree, known = plot.tree, _sorted.get(plot.geometry)
        if known is not None and not known.suits(vertices, faces):
            _sorted.pop(plot.geometry, None)
        elif known is not None and (tree is None or tree.order is not known.order):
            tree = known
        if tree is not None and tree.suits(vertices, faces):
            return tree if tree.vertices is vertices else tree.refitted(vertices)
        if _sizes(vertices, faces)[0] <= QUICK_SORT:
            return _sort(plot.geometry, vertices, faces)
        return Tree.unsorted(vertices, faces)
