"""Meshes, lines and point clouds: their vertices, and the rows of their instances."""

from __future__ import annotations

import functools

import numpy as np

from raygrip.ecs import Entity, World
from raygrip.interaction import hand_skin
from raygrip.interaction.hand_models import HandBones
from raygrip.render.plan.drawables import Drawables
from raygrip.render.plan.packing import FACES, JOINTS, NORMAL, POSITION, SECOND_END, SHAPES, WEIGHTS, Packing
from raygrip.scene.columns import RowLog
from raygrip.scene.limits import UNPICKED, Limits
from raygrip.xr import Side

from .board import CHUNK, Board, Pieces

ATTRIBUTES = {
    part: (
        width,
        "UNSIGNED_BYTE" if kind == np.uint8 else "FLOAT",
        width * kind.itemsize,
        SECOND_END.get(part),
    )
    for part, (width, kind) in SHAPES.items()
    if part != FACES
}
"""For each part: its numbers, their type, its bytes, and the location of a segment's other end."""


class _Vertices:
    def __init__(self, subject: object, packing: Packing) -> None:
        self.subject, self._packing = subject, packing

    def pieces(self, last: _Vertices | None) -> Pieces:
        packing, sizes = self._packing, []
        parts = packing.parts | (packing.form.faces is not None) << FACES
        kept = 0
        if last and (last._packing.parts, last._packing.step) == (packing.parts, packing.step):
            kept = packing.kept_from(last._packing)
        for part, (width, kind) in SHAPES.items():
            if parts & ~kept & 1 << part:
                count, row_bytes = packing.faces if part == FACES else packing.vertices, width * kind.itemsize
                sizes.append((part, count * row_bytes))
                for start in range(0, count, step := CHUNK // row_bytes):
                    yield packing.rows(part, start, start + step).tobytes()
        return {
            "kind": "geometry",
            "sizes": sizes,
            "parts": packing.parts,
            "count": packing.count,
            "step": packing.step,
            "radius": min(float(packing.form.margin), 1e38),
            "poses": "poses" if parts & 1 << JOINTS else None,
        }


@functools.cache
class _Hand:
    """A bare hand goes once, as a skin. Its bones are then a sixtieth of the bytes of its vertices."""

    def __init__(self, side: Side) -> None:
        self.subject, self._side = self, side

    def pieces(self, last: object) -> Pieces:
        parts = POSITION, NORMAL, JOINTS, WEIGHTS, FACES
        faces = hand_skin.faces(self._side)
        data = [
            values.astype(SHAPES[part][1]).tobytes()
            for part, values in zip(parts, (*hand_skin.at_rest(), faces), strict=True)
        ]
        yield from data
        return {
            "kind": "geometry",
            "sizes": list(zip(parts, map(len, data), strict=True)),
            "parts": sum(1 << part for part in parts[:-1]),
            "count": faces.size,
            "step": 0,
            "radius": 0,
            "poses": f"{self._side} hand",
        }


class Geometries:
    """The table "traits" has each row's key, or 0 if it does not show, and its limits.

    The page groups the rows by those, so that no list as long as the scene is ever sent.
    """

    def __init__(self, world: World, board: Board, drawables: Drawables) -> None:
        self._world, self._board, self._drawables = world, board, drawables
        self._new_slots = drawables.slot_news.reader(drawables.slots.snapshots)
        self._hands = world.query(Entity, HandBones)
        self._rows = RowLog()
        self._rows.add(drawables.order)
        self._epoch = self._limits_version = -1
        drawables.logs.append(self._rows)

    def close(self) -> None:
        self._drawables.logs.remove(self._rows)

    def update(self) -> None:
        drawables, slots = self._drawables, self._drawables.slots
        if self._new_slots:
            self._put_vertices()
        if slots.skinned and (skins := slots.skinned.skins).epoch != self._epoch:
            self._epoch = skins.epoch
            self._board.write("poses", skins.palette.astype(np.float32))
        table, described = drawables.table, (moved := self._rows.take())
        if table.planes.size:  # which only a world with limits has
            self._board.write("planes", table.planes.astype(np.float32))
            if (version := self._world.resource(Limits).version) != self._limits_version:
                self._limits_version, described = version, np.arange(len(drawables.keys), dtype=np.int32)
        if len(described):
            traits = np.empty((len(described), 2), np.int64)
            traits[:, 0] = np.maximum(drawables.keys.take(described), 0) * table.visible.take(described)
            traits[:, 1] = table.limits.take(described) & ~UNPICKED
            self._board.write("traits", traits, described)
            self._board.share("instances", drawables.data, moved[table.visible.take(moved)])

    def _put_vertices(self) -> None:
        drawables, slots = self._drawables, self._drawables.slots
        for entity, hand in self._hands:
            if (
                entity in drawables.rows
                and (slot := drawables.slot.item(drawables.rows[entity])) in self._new_slots
            ):
                self._new_slots.remove(slot)
                self._board.put(f"geometry {slot}", _Hand(hand.side))
                self._board.write(
                    f"{hand.side} hand", hand.palette.transpose(0, 2, 1).astype(np.float32, "C")
                )
        for slot in self._new_slots:
            geometry = slots.geometries[slot]
            asset = (
                None if geometry is None else _Vertices(geometry, Packing(geometry, slots.snapshots[slot]))
            )
            self._board.put(f"geometry {slot}", asset)
        self._new_slots.clear()
