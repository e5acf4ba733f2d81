"""Lets a held body pass into a loose one that cannot get out of its way.

Nothing stops a hand, so pressing one block down on another would else shoot the lower one across the room.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

import rapier3d as rapier

from .body import Body

PRESSED = 0.0005
"""An overlap that takes more force than a body's weight explains."""
TOO_DEEP = 0.001
"""A body that is pushed in this far, and then further still, is not giving way."""


class CrushGuard:
    def __init__(self, engine: rapier.PhysicsWorld, bodies_by_id: Mapping[int, Body]) -> None:
        self._engine, self._bodies = engine, bodies_by_id
        self._depths: dict[Body, float] = {}
        self._spared: dict[Body, None] = {}

    def update(self, held: Iterable[Body]) -> None:
        """Before a step. The engine still measures a spared body's contacts, but does not act on them."""
        depths: dict[Body, float] = {}
        for body in held:
            for other, depth in self._touching(body):
                if depth > 0:
                    depths[other] = max(depths.get(other, 0.0), depth)
        before, self._depths = self._depths, depths
        for body in [body for body in self._spared if body not in depths]:
            del self._spared[body]
            body.spare(False)
        for body, was in before.items():
            if body in self._spared or body.kind != "dynamic":
                continue
            if TOO_DEEP < was < depths.get(body, 0.0) - TOO_DEEP / 10:
                self._spared[body] = None
                body.spare(True)
                self._relax(body, stop=True)
            elif was > PRESSED and body not in depths:
                self._relax(body, stop=False)

    def _relax(self, pressed: Body, stop: bool) -> None:
        """The engine starts each step from the last one's forces, which would make a freed stack leap."""
        pile = [pressed]
        for body in pile:
            pile += {other: None for other, depth in self._touching(body) if depth > 0 and other not in pile}
        for body in pile:
            body.forget_contacts(stop)

    def _touching(self, body: Body) -> Iterator[tuple[Body, float]]:
        """The dynamic bodies beside it, and by how much they overlap it."""
        for collider in body.colliders:
            for pair in self._engine.narrow_phase.contact_pairs_with(collider):
                handle = pair.collider2 if pair.collider1 == collider else pair.collider1
                found, contact = self._engine.colliders.get(handle), pair.find_deepest_contact()
                other = None if found is None or found.parent is None else self._bodies.get(found.user_data)
                if other is not None and other.kind == "dynamic" and contact is not None:
                    yield other, -contact.dist
