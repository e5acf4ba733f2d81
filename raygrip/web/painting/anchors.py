"""What follows the head or a hand, so that the page can move it on to its newest poses."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from raygrip.ecs import Add, Entity, On, Reparent, World
from raygrip.interaction import Held, Pointers
from raygrip.interaction.grab import carrying_grip
from raygrip.interaction.hand_models import HandBones
from raygrip.interaction.visuals import RayVisual
from raygrip.scene import Transform
from raygrip.scene.table import TransformTable
from raygrip.xr import Input, Origin, Pose
from raygrip.xr.input import SIDES
from raygrip.xr.skeleton import WRIST

from .board import Board

HEAD = 0
GRIP, AIM, HAND = range(3)
"""The poses of each side, which follow the head's. `HAND` is the wrist's."""
ANCHORS = [("head",), *((side, pose) for side in SIDES for pose in ("grip", "aim", "wrist"))]
"""Where each is among the page's poses."""

_FIRST_ROW = np.zeros(1, np.int32)
_UNKNOWN = (0.0,) * 7


class Anchors:
    """`rows` has the anchor of each row that has one. It is another dictionary whenever that changes."""

    def __init__(self, world: World, board: Board) -> None:
        self.rows: dict[int, int] = {}
        self._world, self._board, self._table = world, board, TransformTable.of(world)
        self._held, self._bare = world.query(Entity, Held), world.query(Entity, HandBones)
        self._roots: dict[Entity, int] = {}
        self._poses: list[float] = []
        self._removals, self._regrouped = -1, False
        self._observers = (
            world.observe(self._on_change, Reparent),
            world.observe(self._on_change, Add, components=(Transform,)),
        )

    def close(self) -> None:
        for observer in self._observers:
            observer.remove()

    def update(self) -> None:
        given, origin, table = self._world.resource(Input), self._world.resource(Origin), self._table
        poses = [*_numbers(given.head)]
        for hand in (given.left, given.right):
            wrist = _UNKNOWN if hand.joints is None else hand.joints[WRIST, :7].tolist()
            poses += *_numbers(hand.grip), *_numbers(hand.aim), *wrist
        if poses != self._poses:
            self._poses = poses
            self._board.share("anchors", np.array([poses], np.float32), _FIRST_ROW)
        self._board.write("origin", table.matrices[table.rows[origin.entity]].astype(np.float32))

        roots = self._find_roots(origin, given)
        if self._regrouped or self._removals != table.removals or roots != self._roots:
            self._roots, self._removals, self._regrouped = roots, table.removals, False
            if (rows := self._spread(roots)) != self.rows:
                self.rows = rows

    def note(self, table: str, shape: str, things: Iterable[tuple[int, int]]) -> None:
        """Have the page move some things of a table, each given by its first texel and its entity's row.

        `shape` says what their texels are, as one of those in followers.js.
        """
        moved = [(texel, self.rows[row]) for texel, row in things if row in self.rows]
        self._board.note(f"followers {table}", (shape, moved) if moved else None)

    def _find_roots(self, origin: Origin, given: Input) -> dict[Entity, int]:
        """A reticle stays on its surface, and what two hands hold follows neither alone."""
        roots, pointers = {origin.head: HEAD}, self._world.get_resource(Pointers)
        for first, side, hand in ((1, SIDES[0], given.left), (4, SIDES[1], given.right)):
            body = first + (GRIP if hand.joints is None else HAND)
            roots[origin.hand(side)] = body
            for entity, bare in self._bare:
                if bare.side == side:
                    roots[entity] = first + HAND
            if pointers is None or (visual := (pointer := pointers.hand(side)).get(RayVisual)) is None:
                continue
            roots[pointer] = first + AIM
            for part in (visual.beam, visual.bead):
                if part:
                    roots[part.entity] = first + AIM
            for entity, held in self._held:
                if (grip := carrying_grip(held)) and grip.pointer is pointer:
                    roots[entity] = body if grip.near or grip.in_palm else first + AIM
        return roots

    def _spread(self, roots: dict[Entity, int]) -> dict[int, int]:
        rows, below = {}, [(entity, anchor) for entity, anchor in roots.items() if entity.alive]
        for entity, anchor in below:
            if entity in self._table.rows:
                rows[self._table.rows[entity]] = anchor
            below += ((child, anchor) for child in entity.children if child not in roots)
        return rows

    def _on_change(self, on: On[Reparent]) -> None:
        self._regrouped = True


def _numbers(pose: Pose) -> tuple[float, ...]:
    return (*pose.position, *pose.rotation) if pose.valid else _UNKNOWN
