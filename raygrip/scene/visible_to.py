"""Things that only one eye sees, or only the headset or the desktop."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from raygrip._base import checks
from raygrip.ecs import Component, Entity
from raygrip.ecs.mistakes import explain

from .limits import DESKTOP, EVERYONE, HEADSET, LEFT_EYE, RIGHT_EYE, Limits

Viewer: TypeAlias = Literal["left", "right", "headset", "desktop"]
VIEWERS = {"left": LEFT_EYE, "right": RIGHT_EYE, "headset": HEADSET, "desktop": DESKTOP}


@dataclass(frozen=True, slots=True, init=False)
class VisibleTo(Component):
    """Shows an entity, all that is below it and their shadows only to these viewers.

    "left" and "right" are the eyes, "headset" is both, and "desktop" is the window beside a headset. A
    descendant's own `VisibleTo` can only narrow that. Hands pick what either eye sees, and the mirror's
    mouse works the panels that neither does.

        dot.insert(rg.VisibleTo("left", "desktop"))
    """

    viewers: tuple[Viewer, ...]

    def __init__(self, viewer: Viewer, *others: Viewer) -> None:
        for each in (viewer, *others):
            checks.one_of(each, VIEWERS, "A viewer")
        object.__setattr__(self, "viewers", (viewer, *others))

    def on_insert(self, entity: Entity) -> None:
        Limits.of(entity.world).hide(entity, EVERYONE & ~_bits_of(self))

    def on_discard(self, entity: Entity) -> None:
        Limits.of(entity.world).hide(entity, 0)


def is_desktop_only(entity: Entity) -> bool:
    """Whether it belongs to whoever sits beside the headset. What they do must not reach its wearer."""
    viewers = EVERYONE
    for above in entity.lineage() if entity.alive else ():
        if wish := above.get(VisibleTo):
            viewers &= _bits_of(wish)
    return viewers == DESKTOP


def _bits_of(wish: VisibleTo) -> int:
    bits = 0
    for viewer in wish.viewers:
        bits |= VIEWERS[viewer]
    return bits


explain(VisibleTo, exact=True)
