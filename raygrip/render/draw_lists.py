"""What to draw and in which order, worked out without OpenGL."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from raygrip.ecs import Entity, World
from raygrip.scene import Highlight, Material, Mesh, Vec3
from raygrip.scene.color import linear
from raygrip.scene.columns import NO_ROWS, Floats, Rows, grown
from raygrip.scene.instances import Instances
from raygrip.scene.overlay import Overlay
from raygrip.ui.picture import AtlasKeeper
from raygrip.ui.surface import Surface

from .camera import Camera
from .panel_order import PanelDraw, back_to_front

MIRRORED, TWO_SIDED, TRANSLUCENT, CASTS_SHADOW, OVERLAY = 1, 2, 4, 8, 16
_FACES = MIRRORED | TWO_SIDED
_FLAG_BITS = OVERLAY.bit_length()
_DEFAULT_MATERIAL = Material()


class Batch(NamedTuple):
    """One instanced draw, of `count` rows from `first` on in the frame's order."""

    mesh: int
    faces: int
    first: int
    instances: int


class Layer(NamedTuple):
    opaque: list[Batch]
    blended: list[Batch | PanelDraw]
    """The panels with an opaque background, then all that is translucent, from far to near."""


@dataclass(frozen=True)
class DrawLists:
    order: Rows
    shadows: list[Batch] | None
    """`None` if the shadow map can stay as it is."""
    scene: Layer
    top: Layer
    panels: list[PanelDraw]


class Drawables(Instances):
    """Each mesh instance as the shaders read it: three matrix rows, a colour and a surface."""

    def __init__(self, world: World) -> None:
        super().__init__(world, (Mesh,), (Material, Highlight, Overlay))
        self.data = np.empty((0, 5, 4), np.float32)
        self._flags = np.empty(0, np.int32)
        self._spheres: Floats = np.empty((0, 4))
        self._keys = np.empty(0, np.int64)  # mesh and flags, or -1 where nothing is drawn
        self._sorted: Rows = NO_ROWS
        self._shadows_stale = True
        self._panels = world.query(Surface)
        self._atlas_keeper = AtlasKeeper()

    def update(self) -> Rows:
        """Bring `data` up to date, and return the rows of it that changed."""
        self.sync()
        for slot in self.slots.changed:  # new vertex colours may be translucent
            for row in self.slots.rows_of(slot):
                if entity := self.table.entities[row]:
                    self._describe(entity, row)
        rows = self.changes.take()
        before = self._keys[rows]
        self._keys[rows] = -1
        drawn = rows[(self.slot[rows] >= 0) & self.table.visible[rows]]
        if len(drawn):
            self._place(drawn)
        after = self._keys[rows]
        if (before != after).any():
            members = np.flatnonzero(self._keys >= 0)
            self._sorted = members[np.argsort(self._keys[members], kind="stable")].astype(np.int32)
        self._shadows_stale |= any((keys[keys >= 0] & CASTS_SHADOW).any() for keys in (before, after))
        return drawn

    def lists(self, eyes: Sequence[Camera], sun: Camera | None, sun_moved: bool) -> DrawLists:
        rows, head = self._sorted, eyes[0].position
        seen = rows[np.logical_or.reduce([self._in_view(rows, eye) for eye in eyes])]
        panels = back_to_front(self._atlas_keeper.paint(self._panel_draws), head) if len(self._panels) else []
        overlaid = self._flags[seen] & OVERLAY > 0
        order: list[Rows] = []
        scene = self._layer(seen[~overlaid], [p for p in panels if not p.surface.on_top], head, order)
        top = self._layer(seen[overlaid], [p for p in panels if p.surface.on_top], head, order)
        shadows = None
        if sun is not None and (sun_moved or self._shadows_stale):
            shadows = self._batches(
                rows[(self._flags[rows] & CASTS_SHADOW > 0) & self._in_view(rows, sun)], order
            )
            self._shadows_stale = False
        return DrawLists(np.concatenate([NO_ROWS, *order]), shadows, scene, top, panels)

    def _layer(self, rows: Rows, panels: list[PanelDraw], head: Vec3, order: list[Rows]) -> Layer:
        """Each translucent mesh goes before the first translucent panel that it is behind."""
        see_through = self._flags[rows] & TRANSLUCENT > 0
        waiting = rows[see_through]
        waiting = waiting[
            np.argsort(-np.linalg.norm(self._spheres[waiting, :3] - head, axis=1), kind="stable")
        ]
        blended: list[Batch | PanelDraw] = [panel for panel in panels if panel.picture.opaque]
        for panel in (panel for panel in panels if not panel.picture.opaque):
            heights = (self._spheres[waiting, :3] - panel.plane.corner) @ panel.plane.normal
            behind = heights * panel.plane.height_of(head) < 0
            blended += [*self._batches(waiting[behind], order), panel]
            waiting = waiting[~behind]
        return Layer(self._batches(rows[~see_through], order), [*blended, *self._batches(waiting, order)])

    def _panel_draws(self) -> list[PanelDraw]:
        return [
            PanelDraw(surface, plane, surface.paint())
            for surface in self._panels
            if (plane := surface.plane())
        ]

    def _in_view(self, rows: Rows, camera: Camera) -> NDArray[np.bool_]:
        planes, spheres = camera.side_planes(), self._spheres[rows]
        depths = np.einsum("pk,nk->pn", planes[:, :3], spheres[:, :3]) + planes[:, 3:]
        return np.array(depths.min(axis=0) >= -spheres[:, 3])

    def _batches(self, rows: Rows, order: list[Rows]) -> list[Batch]:
        """Append the rows to the frame's order, and return the draws that cover them."""
        if not len(rows):
            return []
        offset = sum(map(len, order))
        order.append(rows)
        keys = self._keys[rows] >> _FLAG_BITS
        starts = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist()]
        return [
            Batch(key >> 2, key & _FACES, offset + start, end - start)
            for key, start, end in zip(keys[starts].tolist(), starts, [*starts[1:], len(rows)], strict=True)
        ]

    def _place(self, rows: Rows) -> None:
        matrices, bounds = self.table.matrices[rows], self.slots.bounds[self.slot[rows]]
        linear_part = matrices[:, :, :3]
        with np.errstate(all="ignore"):
            self.data[rows, :3] = matrices
            self._spheres[rows, :3] = (
                np.einsum("nij,nj->ni", linear_part, bounds.mean(axis=1)) + matrices[:, :, 3]
            )
            reach = np.einsum("nij,nj->ni", np.abs(linear_part), bounds[:, 1] - bounds[:, 0]) / 2
            self._spheres[rows, 3] = np.linalg.norm(reach, axis=1)
            flags = self._flags[rows] | (np.linalg.det(linear_part) < 0) * MIRRORED
        # The low bits only tell a change; those above them are what a batch shares.
        self._keys[rows] = (self.slot[rows].astype(np.int64) << 2 | flags & _FACES) << _FLAG_BITS | flags

    def _describe(self, entity: Entity, row: int) -> Mesh:
        mesh, material = entity[Mesh], entity.get(Material) or _DEFAULT_MATERIAL
        highlight = entity.get(Highlight)
        surface = (
            material.roughness,
            material.metallic,
            material.unlit,
            highlight.strength if highlight else 0,
        )
        self.data[row, 3:] = linear(material.color), surface
        translucent = material.color.alpha < 1 or mesh._translucent
        casts = not (translucent or material.unlit)
        self._flags[row] = (
            material.double_sided * TWO_SIDED + translucent * TRANSLUCENT + casts * CASTS_SHADOW
        )
        self._flags[row] |= (Overlay in entity) * OVERLAY
        return mesh

    def _clear(self, row: int) -> None:
        self._flags[row] = 0

    def _grow(self, length: int) -> None:
        super()._grow(length)
        self.data, self._flags = grown(self.data, length), grown(self._flags, length)
        self._spheres, self._keys = grown(self._spheres, length), grown(self._keys, length, -1)
