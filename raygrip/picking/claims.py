"""Which entity a press, and the drag that follows it, are for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from raygrip.ecs import Entity
from raygrip.scene import GlobalTransform, Vec3

from . import events
from .components import Draggable
from .probes import Hit

_DRAG_EVENTS = (events.DragStart, events.Drag, events.DragEnd)


@dataclass(frozen=True, slots=True)
class CatchesPresses:
    """Marks an entity that is pressed in the place of its descendants, as a list is while it glides."""


@dataclass(frozen=True, slots=True)
class ConfinesDrags:
    """Marks an entity whose ancestors have no claim to a drag that starts in it, such as a menu."""


def caught(hit: Hit) -> Hit:
    catcher = next((entity for entity in hit.entity.lineage() if CatchesPresses in entity), None)
    return hit if catcher is None else replace(hit, entity=catcher)


def dragged_by(pressed: Entity, past_threshold: bool, way: Callable[[], Vec3]) -> Entity | None:
    """The entity on which a drag starts now, if any. `way` gives the movement along the surface."""
    if (claimant := _claimant_of(pressed, past_threshold)) is None:
        return None
    if rival := _rival_of(claimant):
        if not past_threshold:
            return None
        if _axis_of(way(), claimant) != claimant[Draggable].axis:
            return rival
    draggable = claimant.get(Draggable) or Draggable()
    if not (past_threshold or draggable.immediate):
        return None
    return claimant if draggable.takes_over else pressed


def awaiting_direction(pressed: Entity) -> Draggable | None:
    """That which would drag the entity itself, if a drag across its axis would go to an ancestor."""
    claimant = _claimant_of(pressed, past_threshold=False)
    contested = claimant and _rival_of(claimant) and not claimant[Draggable].takes_over
    return claimant[Draggable] if claimant and contested else None


def _claimant_of(pressed: Entity, past_threshold: bool) -> Entity | None:
    for entity in pressed.lineage():
        if Draggable in entity or (past_threshold and entity.is_observed(*_DRAG_EVENTS)):
            return entity
        if ConfinesDrags in entity:
            break
    return None


def _rival_of(claimant: Entity) -> Entity | None:
    if (own := claimant.get(Draggable)) and own.axis:
        for entity in claimant.lineage():
            if (other := entity.get(Draggable)) and other.takes_over and other.axis != own.axis:
                return entity
            if ConfinesDrags in entity:
                break
    return None


def _axis_of(way: Vec3, entity: Entity) -> str:
    """It goes by Y alone, which is the same all over a panel that is curved."""
    frame = entity.get(GlobalTransform)
    up = frame.to_world((0, 1, 0)) - frame.position if frame else Vec3(0, 1, 0)
    return "y" if abs(way.dot(up)) > way.cross(up).length else "x"
