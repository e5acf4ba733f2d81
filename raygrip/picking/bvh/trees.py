"""The trees of all meshes, pooled so that one kernel call can reach them, and the tree over instances."""

from __future__ import annotations

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from raygrip.scene import Mesh
from raygrip.scene.columns import NO_ROWS, Floats, Rows, grown

from . import building
from .layout import COUNT, FIRST

TRIANGLES_PER_LEAF = 4
MAX_LOOSE = 64
"""How many instances may wait outside the tree, each tested by every ray, before it is rebuilt."""
MAX_GROWTH = 1.5
"""How much refitting may grow the tree's area, which is about its cost, before it is rebuilt."""
QUICK_BUILD = 500
"""Up to this many instances, building takes less time than handing it to a thread is worth."""


def build_tree(items: Floats, leaf_size: int) -> tuple[Floats, Rows, Rows]:
    """The boxes and links of a tree over the items, and the order in which its leaves hold them."""
    order = np.arange(len(items), dtype=np.int32)
    boxes, links = np.empty((2 * len(items), 6)), np.empty((2 * len(items), 2), np.int32)
    nodes = building.build(items, leaf_size, order, boxes, links) if len(items) else 0
    return boxes[:nodes], links[:nodes], order


@dataclass(frozen=True)
class _Span:
    node: int
    nodes: int
    triangle: int
    triangles: int


class MeshPool:
    """Trees are appended. The gaps that old ones leave are closed when they outweigh the rest."""

    def __init__(self) -> None:
        self.roots: Rows = NO_ROWS
        self.boxes: Floats = np.empty((0, 6))
        self.links: Rows = np.empty((0, 2), np.int32)
        self.triangles: Floats = np.empty((0, 9))
        self.normals = np.empty((0, 9), np.float32)  # zero where the mesh has none
        self.indices: Rows = NO_ROWS
        self._spans: dict[int, _Span] = {}
        self._nodes = self._triangles = self._wasted = 0

    def put(self, slot: int, mesh: Mesh | None) -> None:
        if slot in self._spans:
            self._wasted += self._spans.pop(slot).triangles
        if self._wasted > max(self._triangles // 2, 4096):
            self._compact()
        if mesh is None:
            return
        # A mesh without faces gets one without area, which nothing hits.
        corners = mesh.vertices[mesh.faces] if len(mesh.faces) else np.zeros((1, 3, 3))
        a, b, c = corners.transpose(1, 0, 2)
        items = np.hstack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
        boxes, links, order = build_tree(items, TRIANGLES_PER_LEAF)
        normals = np.zeros((len(order), 9))
        if mesh.normals is not None and len(mesh.faces):
            normals = mesh.normals[mesh.faces[order]].reshape(-1, 9)
            normals /= np.abs(normals).max() or 1  # so that any length fits in 32 bits
        self._append(slot, boxes, links, corners[order].reshape(-1, 9), normals, order)

    def _append(
        self, slot: int, boxes: Floats, links: Rows, triangles: Floats, normals: ArrayLike, indices: Rows
    ) -> None:
        span = self._spans[slot] = _Span(self._nodes, len(links), self._triangles, len(triangles))
        self._nodes += span.nodes
        self._triangles += span.triangles
        self.roots = grown(self.roots, 1 << slot.bit_length())
        self.roots[slot] = span.node
        if self._nodes > len(self.links):
            room = self._nodes + span.node
            self.boxes, self.links = grown(self.boxes, room), grown(self.links, room)
        if self._triangles > len(self.indices):
            room = self._triangles + span.triangle
            self.triangles, self.normals = grown(self.triangles, room), grown(self.normals, room)
            self.indices = grown(self.indices, room)
        nodes, faces = slice(span.node, self._nodes), slice(span.triangle, self._triangles)
        self.boxes[nodes], self.links[nodes] = boxes, links
        self.links[nodes, FIRST] += np.where(self.links[nodes, COUNT], span.triangle, span.node)
        self.triangles[faces], self.normals[faces], self.indices[faces] = triangles, normals, indices

    def _compact(self) -> None:
        spans, self._spans = self._spans, {}
        self._nodes = self._triangles = self._wasted = 0
        for slot, span in spans.items():  # in the order they lie in, so each moves towards the front
            nodes, faces = (
                slice(span.node, span.node + span.nodes),
                slice(span.triangle, span.triangle + span.triangles),
            )
            links = self.links[nodes].copy()
            links[:, FIRST] -= np.where(links[:, COUNT], span.triangle, span.node)
            self._append(
                slot,
                self.boxes[nodes],
                links,
                self.triangles[faces],
                self.normals[faces],
                self.indices[faces],
            )


class InstanceTree:
    """The tree over instances' boxes. It is refitted as they move, and rebuilt when that has worn it out.

    Large trees are rebuilt on a thread. Which tree is in use never changes a result.
    """

    _builder = ThreadPoolExecutor(1, "raygrip-bvh")

    def __init__(self) -> None:
        self.boxes: Floats = np.empty((0, 6))
        self.links: Rows = np.empty((0, 2), np.int32)
        self.loose: Rows = NO_ROWS
        self._parents = self._leaves = NO_ROWS
        self._area = self._built_area = 0.0
        self._rebuild: Future[tuple[Floats, Rows]] | None = None

    @property
    def rebuilt(self) -> bool:
        """Whether a new tree waits for the next `update`."""
        return self._rebuild is not None and self._rebuild.done()

    def update(self, rows: Rows, items: Floats) -> None:
        """Follow the items of these rows."""
        self._leaves = grown(self._leaves, len(items), -1)
        if self._rebuild is not None and self._rebuild.done():
            rebuild, self._rebuild = self._rebuild, None
            self._adopt(*rebuild.result(), items)
        else:
            leaves = self._leaves[rows]
            if len(leaves) and leaves.min() < 0:
                outside = rows[leaves < 0]
                if len(outside := outside[_occupied(items[outside])]):
                    self.loose = np.union1d(self.loose, outside)
                leaves = leaves[leaves >= 0]
            self._area += building.refit(leaves, items, self.boxes, self.links, self._parents)

        worn = len(self.loose) > MAX_LOOSE or not self._area <= MAX_GROWTH * self._built_area
        outgrown = len(self.loose) > max(MAX_LOOSE, len(self.links))
        if outgrown or (worn and self._rebuild is None):
            members = np.flatnonzero(_occupied(items)).astype(np.int32)
            if outgrown or len(members) <= QUICK_BUILD:
                self._rebuild = None
                self._adopt(*_build_over(members, items[members]), items)
            else:
                self._rebuild = self._builder.submit(_build_over, members, items[members])

    def _adopt(self, boxes: Floats, links: Rows, items: Floats) -> None:
        self.boxes, self.links = boxes, links
        leaves, inner = (
            np.flatnonzero((links[:, COUNT] > 0) == leaf).astype(np.int32) for leaf in (True, False)
        )
        self._parents = np.full(len(links), -1, np.int32)
        self._parents[links[inner, FIRST]] = self._parents[links[inner, FIRST] + 1] = inner
        self._leaves[:] = -1
        self._leaves[links[leaves, FIRST]] = leaves
        self.loose = np.flatnonzero(_occupied(items) & (self._leaves < 0)).astype(np.int32)
        with np.errstate(over="ignore", invalid="ignore"):
            sizes = boxes[inner, 3:] - boxes[inner, :3]
            self._built_area = float((sizes * np.roll(sizes, 1, axis=1)).sum())
        self._area = self._built_area + building.refit(leaves, items, boxes, links, self._parents)


def _occupied(items: Floats) -> NDArray[np.bool_]:
    return items[:, 0] <= items[:, 3]


def _build_over(rows: Rows, items: Floats) -> tuple[Floats, Rows]:
    """A tree whose leaves each hold one of the rows."""
    boxes, links, order = build_tree(items, 1)
    leaves = links[:, COUNT] > 0
    links[leaves, FIRST] = rows[order[links[leaves, FIRST]]]
    return boxes, links
