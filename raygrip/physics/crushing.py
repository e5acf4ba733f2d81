"""Lets a held body pass into a loose one that cannot get out of its way.

Nothing stops a hand, so pressing one block down on another would else shoot the lower one across the room.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from raygrip.scene import Vec3

from .body import Body
from .engine import Engine

PRESSED = 0.0005
"""An overlap that takes more force than a body's weight explains."""
TOO_DEEP = 0.001
"""A body that is pushed in this far, and then further still, is not giving way."""
RESTING = 0.002
"""The widest gap across which one body counts as lying on another."""


class CrushGuard:
    def __init__(self, engine: Engine, bodies_by_id: Mapping[int, Body]) -> None:
        self._engine, self._bodies = engine, bodies_by_id
        self._depths: dict[Body, float] = {}
        self._spared: dict[Body, None] = {}
        self._cargo: list[Body] = []

    def update(self, held: Iterable[Body]) -> None:
        """Before a step. The engine still measures a spared body's contacts, but does not act on them."""
        depths: dict[Body, float] = {}
        for body in held:
            for other, depth in self._touching(body):
                if depth > 0:
                    depths[other] = max(depths.get(other, 0.0), depth)
            for other in self._landed_in(body):
                depths.setdefault(other, 0.0)
                self._spared[other] = None
                other.spare(True)
        before, self._depths = self._depths, depths
        for body in [body for body in self._spared if body not in depths]:
            del self._spared[body]
            body.spare(False)
        for body, was in before.items():
            if body in self._spared or body.kind != "dynamic" or body.engine is not self._engine:
                continue
            if TOO_DEEP < was < depths.get(body, 0.0) - TOO_DEEP / 10:
                self._spared[body] = None
                body.spare(True)
                self._relax(body, stop=True)
            elif was > PRESSED and body not in depths:
                self._relax(body, stop=False)

    def cargo_of(self, carried: Sequence[Body]) -> list[Body]:
        """The dynamic bodies that lie on these, or on each other, and touch nothing else."""
        self._cargo, seen = [], {*carried, *self._spared}
        for first in [other for body in carried for other, depth in self._touching(body) if depth > -RESTING]:
            pile, is_loose = [] if first in seen else [first], True
            seen.add(first)
            for body in pile:
                for other in [other for other, depth in self._neighbours(body) if depth > -RESTING]:
                    if other is None or other.kind != "dynamic":
                        is_loose &= other in carried
                    elif other not in seen:
                        seen.add(other)
                        pile.append(other)
            self._cargo += pile if is_loose else ()
        return self._cargo

    def _landed_in(self, body: Body) -> Iterator[Body]:
        """The dynamic bodies that the user's travel has put it into, which it is to leave alone."""
        arrived, body.arrived, met = body.arrived, False, {other.entity.id for other in self._cargo}
        while arrived and (
            meeting := body.probe.sweep(body.current, Vec3(), 0.0, lambda other: other not in met)
        ):
            met.add(meeting.owner)
            if (other := self._bodies.get(meeting.owner)) and other.kind == "dynamic":
                yield other

    def _relax(self, pressed: Body, stop: bool) -> None:
        """The engine starts each step from the last one's forces, which would make a freed stack leap."""
        pile = [pressed]
        for body in pile:
            pile += {other: None for other, depth in self._touching(body) if depth > 0 and other not in pile}
        for body in pile:
            body.forget_contacts(stop)

    def _touching(self, body: Body) -> Iterator[tuple[Body, float]]:
        """The dynamic bodies beside it, and by how much they overlap it."""
        return ((it, depth) for it, depth in self._neighbours(body) if it and it.kind == "dynamic")

    def _neighbours(self, body: Body) -> Iterator[tuple[Body | None, float]]:
        """`None` is the floor."""
        world = self._engine.world
        for collider in body.colliders:
            for pair in world.narrow_phase.contact_pairs_with(collider):
                handle = pair.collider2 if pair.collider1 == collider else pair.collider1
                found, contact = world.colliders.get(handle), pair.find_deepest_contact()
                if found is not None and contact is not None:
                    yield self._bodies.get(found.user_data), -contact.dist
