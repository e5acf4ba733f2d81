"""Whether a press means something to what it lands on. If not, it is free to move the user."""

from __future__ import annotations

from itertools import takewhile

from raygrip.ecs import Entity
from raygrip.picking import (
    Drag,
    DragEnd,
    Draggable,
    DragStart,
    HoverMap,
    Pointer,
    PointerButton,
    Press,
    Scroll,
)
from raygrip.ui.engine.node import WidgetNode

from ..grab import Grabbable
from ..hold import Grip
from ..pointing.hand_pointer import HandPointer
from ..pointing.reach import answers_select
from ..teleport import Teleportable


def is_operable(entity: Entity) -> bool:
    """Whether it is a thing of its own that only stands on a marked floor, as that floor's child."""
    parts = takewhile(lambda part: Teleportable not in part, entity.lineage())
    return any(WidgetNode in part or Grabbable in part or answers_select(part) for part in parts)


def is_at_hand(pointer: Entity) -> bool:
    """Whether it is switched on, which one that steers a clutch is not, and holds nothing."""
    return pointer[Pointer].probe is not None and Grip not in pointer


def presses_nothing(pointer: Entity, button: PointerButton) -> bool:
    selects = button is PointerButton.SELECT
    if not is_at_hand(pointer) or (selects and pointer[HandPointer].lends):
        return False
    return not any(
        not entity.alive  # the press has despawned it
        or (selects and (is_operable(entity) or any(part.is_observed(Scroll) for part in entity.lineage())))
        or any(map(_follows_presses, entity.lineage()))
        for entity in pointer.world.resource(HoverMap).get(pointer, ())
    )


def _follows_presses(entity: Entity) -> bool:
    return WidgetNode in entity or Draggable in entity or entity.is_observed(Press, DragStart, Drag, DragEnd)
