"""The events of pointers. Each is triggered on an entity, and sent as a message too."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip.ecs import Entity, EntityEvent
from raygrip.scene import Vec3

from .pointer import PointerButton
from .probes import Hit, Probe


@dataclass(frozen=True)
class PointerEvent(EntityEvent, bubbles=True):
    """The base of them all. `On[PointerEvent]` and `MessageReader[PointerEvent]` get every one."""

    entity: Entity
    """The entity that it was sent to, before any bubbling."""
    pointer: Entity
    hit: Hit
    """This frame's hit, or the last there was if the pointer has left the entity."""


class Over(PointerEvent):
    """The pointer began to hover the entity."""


class Out(PointerEvent):
    """The pointer no longer hovers the entity."""


@dataclass(frozen=True)
class Enter(PointerEvent, bubbles=False):
    """The pointer began to hover the entity or a descendant, having been on neither."""

    direct: bool
    """Whether it is the entity itself that is hovered."""


@dataclass(frozen=True)
class Leave(PointerEvent, bubbles=False):
    """The pointer now hovers neither the entity nor a descendant."""

    direct: bool


class Move(PointerEvent):
    """The pointer moved while it hovered the entity."""


@dataclass(frozen=True)
class Scroll(PointerEvent):
    """A wheel or stick moved, in notches to the right and upwards."""

    x: float
    y: float


@dataclass(frozen=True)
class ButtonEvent(PointerEvent):
    button: PointerButton


@dataclass(frozen=True)
class Press(ButtonEvent):
    """A button went down. Exactly one `Release` or `Cancel` follows, if the entity still exists."""

    count: int
    """1, or more for presses in quick succession."""


class Release(ButtonEvent):
    """The button that pressed the entity came up, wherever the pointer is now."""


@dataclass(frozen=True)
class Click(ButtonEvent):
    """The select button was pressed and released on the entity, without a drag."""

    count: int
    """1, or 2 for the second click of a double click, and so on."""


class Cancel(ButtonEvent):
    """The press ended without a release: tracking or focus was lost, or the entity was hidden or disabled."""


@dataclass(frozen=True)
class DragEvent(ButtonEvent):
    probe: Probe
    point: Vec3
    """Where the pointer is now. On a ray, that is as far along as the press was."""
    offset: Vec3
    """How far the hand has moved that point since the press. Moving the user adds nothing."""


class DragStart(DragEvent):
    """The pointer moved far enough to drag. Exactly one `DragEnd` follows, if the entity still exists."""


@dataclass(frozen=True)
class Drag(DragEvent):
    """The pointer moved while it drags the entity."""

    delta: Vec3
    """The same since the last `Drag`."""


@dataclass(frozen=True)
class DragEnd(DragEvent):
    """The drag is over."""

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
