"""The events of pointers. Each is triggered on an entity, and sent as a message too."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip.ecs import Entity, EntityEvent
from raygrip.scene import Vec3

from .pointer import PointerButton
from .probes import Hit, Probe


@dataclass(frozen=True)
class PointerEvent(EntityEvent, bubbles=True):
    """The base class of all pointer events. Observe it to receive every one of them."""

    entity: Entity
    """The entity that the event was sent to, before any bubbling."""
    pointer: Entity
    """The entity of the pointer that caused the event."""
    hit: Hit
    """Where the pointer hits the entity, or where it last did if it has left."""


class Over(PointerEvent):
    """The pointer began to point at the entity."""


class Out(PointerEvent):
    """The pointer no longer points at the entity."""


@dataclass(frozen=True)
class Enter(PointerEvent, bubbles=False):
    """The pointer began to hover the entity or a descendant. Moving between them sends no further `Enter`."""

    direct: bool
    """Whether the entity itself is hovered, rather than only a descendant."""


@dataclass(frozen=True)
class Leave(PointerEvent, bubbles=False):
    """The pointer now hovers neither the entity nor a descendant."""

    direct: bool


class Move(PointerEvent):
    """The pointer moved while it hovered the entity."""


@dataclass(frozen=True)
class Scroll(PointerEvent):
    """The user scrolled over the entity.

    `x` and `y` are in notches of a mouse wheel, to the right and upwards.
    """

    x: float
    y: float


@dataclass(frozen=True)
class ButtonEvent(PointerEvent):
    button: PointerButton


@dataclass(frozen=True)
class Press(ButtonEvent):
    """A button was pressed on the entity.

    Exactly one `Release` or `Cancel` follows, if the entity still exists.
    """

    count: int
    """1 for a single press, 2 for the second in quick succession, and so on."""


class Release(ButtonEvent):
    """The button that pressed the entity was released, wherever the pointer is now."""


@dataclass(frozen=True)
class Click(ButtonEvent):
    """The user pressed and released the trigger or left mouse button on the entity, without dragging.

    A pinch or a poke clicks too.

    ```python
    cube = app.spawn(rg.Mesh.box(0.2), rg.Transform((0, 1.5, -2)))
    cube.observe(lambda on: print(on.event.hit.point), rg.Click)
    ```
    """

    count: int
    """1, or 2 for the second click of a double click, and so on."""


class Cancel(ButtonEvent):
    """The press ended without a release: tracking or focus was lost, or the entity was hidden or disabled."""


@dataclass(frozen=True)
class DragEvent(ButtonEvent):
    probe: Probe
    point: Vec3
    """The pointer's position in world space. On a ray, it is as far along as the press was."""
    offset: Vec3
    """How far the hand has moved `point` since the press, leaving out the user's travel."""


class DragStart(DragEvent):
    """The pointer moved far enough to drag. Exactly one `DragEnd` follows, if the entity still exists."""


@dataclass(frozen=True)
class Drag(DragEvent):
    """The pointer moved while dragging the entity."""

    delta: Vec3
    """How far the hand has moved `point` since the last `Drag` event."""


@dataclass(frozen=True)
class DragEnd(DragEvent):
    """The drag has ended. `cancelled` is true if it was interrupted rather than released."""

    cancelled: bool


@dataclass(frozen=True)
class DropTargetEvent(ButtonEvent):
    dragged: Entity


class DragEnter(DropTargetEvent):
    """Another entity was dragged onto this one."""


class DragOver(DropTargetEvent):
    """Another entity is dragged across this one."""


class DragLeave(DropTargetEvent):
    """Another entity is no longer dragged over this one."""


class DragDrop(DropTargetEvent):
    """Another entity was let go over this one."""
