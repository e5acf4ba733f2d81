"""The trees of meshes and point clouds, each made only when a probe reaches its geometry.

A good tree sorts its items in space, which takes about a second for a million. So a geometry first
gets a tree over its items as they come, in one pass. Scans and models tend to keep neighbours together,
and then that is nearly as good. Once searching it has cost about as much as sorting would, it is sorted,
on a thread if it is large. Which tree is in use never changes a result.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from raygrip.scene.columns import Floats, Rows, grown
from raygrip.scene.geometry import Geometry, GeometryForm, form_of

from . import fitting
from . import layout as at
from .trees import build_tree

if TYPE_CHECKING:
    from .patches import Patches

TRIANGLES_PER_LEAF, POINTS_PER_LEAF = 4, 32
FEW = 100
"""Up to this many items, sorting takes no longer than a makeshift tree, which also needs at least one."""
QUICK_SORT = 1500
"""Up to this many items are sorted on the spot, and not on a thread."""
TESTS_PER_SORT = 16
"""For each item, how many tests a makeshift tree may cost before it is sorted."""
POSED_WHOLE = 4000
"""A skinned mesh of more faces is posed only near each probe."""

_NO_FACES: Rows = np.empty((0, 3), np.int32)
_ENDLESS = 1 << 62


@dataclass(frozen=True, slots=True)
class FaceTree:
    """A tree over faces, or over vertices if `faces` is None. Its leaves hold ranges of `order`."""

    vertices: Floats
    faces: Rows | None
    order: Rows
    links: Rows
    boxes: Floats
    makeshift: bool
    """It was not sorted for these vertices."""

    @classmethod
    def sorted(cls, vertices: Floats, faces: Rows | None) -> FaceTree:
        count, leaf_size = _sizes(vertices, faces)
        items, finite = np.empty((count, 6)), np.empty(count, np.int32)
        count = fitting.box_items(vertices, _NO_FACES if faces is None else faces, items, finite)
        boxes, links, order = build_tree(items[:count], leaf_size)
        return cls(vertices, faces, finite[order], links.copy(), boxes.copy(), makeshift=False)

    @classmethod
    def unsorted(cls, vertices: Floats, faces: Rows | None, order: Rows | None = None) -> FaceTree:
        """Over all its items, or over those in `order`."""
        count, leaf_size = _sizes(vertices, faces)
        order = np.arange(count, dtype=np.int32) if order is None else order
        count = len(order)
        links = np.empty((2 * (count // leaf_size + 1), 2), np.int32)
        links = links[: fitting.halve(count, leaf_size, links)]
        return cls(vertices, faces, order, links, np.empty((0, 6)), makeshift=True).refitted(vertices)

    def refitted(self, vertices: Floats) -> FaceTree:
        boxes = np.empty((len(self.links), 6))
        fitting.fit(vertices, _NO_FACES if self.faces is None else self.faces, self.order, self.links, boxes)
        return replace(self, vertices=vertices, boxes=boxes, makeshift=True)

    def suits(self, vertices: Floats, faces: Rows | None) -> bool:
        """Faces stay neighbours as a mesh bends. New points may have nothing to do with the old."""
        return self.faces is faces and (faces is not None or self.vertices is vertices)


_sorted: weakref.WeakKeyDictionary[Geometry, FaceTree] = weakref.WeakKeyDictionary()
"""Each geometry's latest sorted tree, which any thread may leave here, for any world."""


def prepare(geometry: Geometry) -> None:
    form, known = form_of(geometry), _sorted.get(geometry)
    if known is None or known.vertices is not form.vertices or known.faces is not form.faces:
        _sort(geometry, form.vertices, form.faces)


def _sort(geometry: Geometry, vertices: Floats, faces: Rows | None) -> FaceTree:
    tree = _sorted[geometry] = FaceTree.sorted(vertices, faces)
    return tree


def _outer_radius(form: GeometryForm) -> float:
    """It keeps the box of a round mesh tight however that is turned. Large meshes are not worth the pass."""
    if form.faces is None or form.skin is not None or len(form.vertices) > QUICK_SORT * 2:
        return np.inf
    with np.errstate(over="ignore", invalid="ignore"):
        offsets = form.vertices - (form.bounds[0] + form.bounds[1]) / 2
        return float(np.sqrt(np.einsum("ij,ij->i", offsets, offsets).max(initial=0)))


def _sizes(vertices: Floats, faces: Rows | None) -> tuple[int, int]:
    return (len(vertices), POINTS_PER_LEAF) if faces is None else (len(faces), TRIANGLES_PER_LEAF)


@dataclass(slots=True)
class _Plot:
    """One slot. It keeps alive every array whose address is in the slot's record."""

    geometry: Geometry
    form: GeometryForm
    posed: GeometryForm | None = None
    patches: Patches | None = None
    near: FaceTree | None = None
    tree: FaceTree | None = None
    sorting: Future[FaceTree] | None = None


class Forest:
    """A record for each slot, through which the walking kernel reaches that geometry's arrays in place."""

    _sorter = ThreadPoolExecutor(1, "raygrip-sort")

    def __init__(self) -> None:
        self.records: NDArray[np.int64] = np.empty((0, at.RECORD_SIZE), np.int64)
        self.radii: Floats = np.empty(0)  # of a cloud's points, and zero for a mesh
        self.outer_radii: Floats = np.empty(0)  # of a sphere around all of it, from the middle of its bounds
        self._plots: dict[int, _Plot] = {}

    def put(self, slot: int, geometry: Geometry, form: GeometryForm) -> None:
        """Note that the slot's geometry came or was reshaped. It is searched in this form until the next."""
        if (plot := self._plots.get(slot)) is None or plot.geometry is not geometry:
            self.clear(slot)
            plot = self._plots[slot] = _Plot(geometry, form)
        self.records[slot, at.READY], plot.form = False, form
        self.radii[slot], self.outer_radii[slot] = form.margin, _outer_radius(form)

    def repose(self, slots: Rows) -> None:
        """Note that their joints have moved. A slot that has no record yet is still to be put."""
        self.records[slots[slots < len(self.records)], at.READY] = False

    def clear(self, slot: int) -> None:
        """Note that the slot has no geometry."""
        room = 1 << slot.bit_length()
        self.records, self.radii = grown(self.records, room), grown(self.radii, room)
        self.outer_radii = grown(self.outer_radii, room)
        self.records[slot, at.READY], self.radii[slot], self.outer_radii[slot] = False, 0, np.inf
        if (plot := self._plots.pop(slot, None)) and plot.sorting is not None:
            plot.sorting.cancel()

    def tend(self, slot: int) -> FaceTree:
        """Make the slot ready for a search, with the best tree that can be had without a wait."""
        plot, record = self._plots[slot], self.records[slot]
        if plot.sorting is not None and plot.sorting.done():
            sorting, plot.sorting = plot.sorting, None
            sorting.result()
        form = plot.posed = plot.form if plot.form.skin is None else plot.form.skin.apply(plot.form)
        tree = self._best_tree(plot, form)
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
        self._record(slot, tree, form.normals, patience)
        plot.tree = tree
        return tree

    def tend_near(self, slot: int, probe: tuple[Any, ...], matrices: Callable[[], Floats]) -> bool:
        """If the slot is a large skinned mesh, make it ready for this probe alone, in all its instances."""
        plot = self._plots[slot]
        form, faces = plot.form, plot.form.faces
        if form.skin is None or faces is None or len(faces) <= POSED_WHOLE:
            return False
        if plot.patches is None or plot.patches.form is not form:
            from .patches import Patches

            known = _sorted.get(plot.geometry)
            order = known.order if known and known.faces is faces else np.arange(len(faces), dtype=np.int32)
            plot.patches = Patches(form, form.skin, faces, order)
        plot.near = FaceTree.unsorted(plot.patches.vertices, faces, plot.patches.near(probe, matrices()))
        self._record(slot, plot.near, plot.patches.normals, _ENDLESS)
        return True

    def _record(self, slot: int, tree: FaceTree, normals: Floats | None, patience: int) -> None:
        arrays = tree.boxes, tree.links, tree.order, tree.vertices, tree.faces, normals
        addresses = (0 if array is None else array.ctypes.data for array in arrays)
        self.records[slot] = True, patience, len(tree.links), *addresses

    def gather(self, slot: int, matrix: Floats, radius: float) -> NDArray[np.int64]:
        """As `fitting.scan` over a cloud, but in no order."""
        tree = self.tend(slot)
        found = np.empty(len(tree.vertices), np.int64)
        count, in_vain = fitting.gather(
            tree.vertices, tree.order, tree.links, tree.boxes, matrix, radius, found
        )
        self.records[slot, at.PATIENCE] -= in_vain
        return found[:count]

    @staticmethod
    def _best_tree(plot: _Plot, form: GeometryForm) -> FaceTree:
        vertices, faces = form.vertices, form.faces
        tree, known = plot.tree, _sorted.get(plot.geometry)
        if known is not None and not known.suits(vertices, faces):
            _sorted.pop(plot.geometry, None)
        elif known is not None and (tree is None or tree.order is not known.order):
            tree = known
        if tree is not None and tree.suits(vertices, faces):
            return tree if tree.vertices is vertices else tree.refitted(vertices)
        if _sizes(vertices, faces)[0] <= FEW:
            return _sort(plot.geometry, vertices, faces)
        return FaceTree.unsorted(vertices, faces)
