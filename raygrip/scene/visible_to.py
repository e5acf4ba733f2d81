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
    """A component that shows an entity, its descendants and their shadows only to the given viewers.

    The viewers are "left" and "right" for one eye, "headset" for both eyes, and "desktop" for the mirror
    window. A descendant's own `VisibleTo` can only restrict this further. The hands can pick whatever either
    eye sees. The mouse in the mirror window operates the panels that only the desktop sees.

    ```python
    app.spawn(rg.Mesh.sphere(0.05), rg.Transform((0, 1.6, -1)), rg.VisibleTo("left", "desktop"))
    ```
    """

    viewers: tuple[Viewer, ...]
    """The viewers that were given."""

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
