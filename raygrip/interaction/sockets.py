"""Places that take what is dropped at them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from raygrip._base import checks
from raygrip.ecs import Add, Component, Discard, Entity, EntityEvent, Insert, On, With, Without, World
from raygrip.ecs.mistakes import explain
from raygrip.picking import Intangible
from raygrip.picking.components import is_disabled
from raygrip.scene import GlobalTransform, Material, Transform, Vec3
from raygrip.scene.geometry import geometry_of
from raygrip.scene.space import Space, move_to
from raygrip.scene.user_space import UserSpace
from raygrip.ui import Feedback

from .grab import Guided, Held, LeftHands

DEPTH_SLACK = 1 / 3
"""Depth is hard to judge along a ray, so an item on one may be off by this share of its distance."""
_GHOST = Material("#6aa5ff73", unlit=True)
_AXES = Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)


@dataclass(frozen=True)
class SocketTake(EntityEvent, bubbles=True):
    """The event sent to a socket when it takes an item. Exactly one `SocketRelease` follows."""

    item: Entity


@dataclass(frozen=True)
class SocketRelease(EntityEvent, bubbles=True):
    """The event sent to a socket when its item is grabbed or taken out, or either of them is despawned."""

    item: Entity


@dataclass(frozen=True)
class SocketReject(EntityEvent, bubbles=True):
    """The event sent to a socket that is full, or does not accept the item that was dropped there."""

    item: Entity


@dataclass(frozen=True, slots=True)
class Socketed(Component):
    """A component that an item has while it is in a socket.

    Insert it to put the item in, and remove it to free the item.
    """

    socket: Entity
    requires = (Transform,)

    def __post_init__(self) -> None:
        if not isinstance(self.socket, Entity) or Socket not in self.socket:
            raise TypeError(f"Socketed needs an entity that has a Socket, not {self.socket!r}.")

    def for_entity(self, entity: Entity) -> Socketed:
        if self.socket.alive and entity in supports_of(self.socket):
            raise ValueError(f"{entity} cannot go into {self.socket}, as that socket moves with it.")
        return self


class Socket(Component):
    """A component that holds one item at the entity's pose, like a tool holder.

    It takes an item that is dropped with its origin within `radius` metres, if `accepts(item)` is true. An
    item that is held by ray need only be in line with the socket, and roughly as far away. With `preview`, a
    translucent copy shows where the item will go.

    ```python
    tool = app.spawn(rg.Mesh.box(0.1), rg.Grabbable())
    app.spawn(rg.Socket(0.12, accepts=lambda item: item is tool), rg.Transform((0.5, 1, -1)))
    ```
    """

    requires = (Transform,)

    def __init__(
        self, radius: float = 0.12, *, accepts: Callable[[Entity], object] | None = None, preview: bool = True
    ) -> None:
        if accepts is not None:
            checks.takes(accepts, "accepts", "item")
        self.radius = checks.positive(radius, "A socket's radius")
        self.accepts = accepts
        self.preview = preview
        self._item: Entity | None = None

    @property
    def item(self) -> Entity | None:
        """The entity in the socket, or `None`."""
        return self._item

    def for_entity(self, entity: Entity) -> Socket:
        return Socket(self.radius, accepts=self.accepts, preview=self.preview)

    def on_discard(self, entity: Entity) -> None:
        if (item := _empty(entity, self)) and item.alive:
            item.remove(Socketed)

    def _would_take(self, item: Entity) -> bool:
        return self._item is None and (self.accepts is None or bool(self.accepts(item)))


def seat(on: Annotated[On[Insert[Socketed]], With[Transform]]) -> None:
    item, entity = on.entity, on.entity[Socketed].socket
    if (socket := entity.get(Socket)) is None:
        item.remove(Socketed)
        return
    if other := _empty(entity, socket):
        other.remove(Socketed)
    item.remove(Held)
    socket._item = item
    entity.mark_changed(Socket)
    _pin(item, entity)
    on.world.trigger(SocketTake(item), entity)


def unseat(on: On[Discard[Socketed]]) -> None:
    entity = on.entity[Socketed].socket
    if (socket := entity.get(Socket)) and socket._item is on.entity:
        _empty(entity, socket)


def free_when_grabbed(on: Annotated[On[Add[Held]], With[Socketed]]) -> None:
    on.entity.remove(Socketed)


def catch(on: On[LeftHands]) -> None:
    item, ray_origin = on.event.thing, on.event.ray_origin
    if on.event.cancelled or not item.alive or Socketed in item:  # an observer of the drop may have seated it
        return
    if not offer(item, ray_origin) and (near := _sockets_at(item, ray_origin)):
        on.world.trigger(SocketReject(item), near[0])


def offer(item: Entity, ray_origin: Vec3 | None = None) -> bool:
    """Put the item into the nearest socket that is within reach and would take it."""
    if socket := _taker_of(item, ray_origin):
        item.insert(Socketed(socket))
    return socket is not None


class SocketKeeper:
    """Keeps items at their sockets, and shows where a held one would go."""

    def __init__(self, world: World) -> None:
        self._sockets = world.query(Socket)
        self.seated = world.query(Entity, Socketed, filters=[With[Transform]])
        self._held = world.query(Entity, Held, filters=[Without[Guided]])
        self.previews: dict[Entity, tuple[Entity, Entity]] = {}  # by item: the socket, and the ghost in it

    def pin_items(self) -> None:
        for item, socketed in self.seated:
            if _pin(item, socketed.socket) and item in supports_of(socketed.socket):
                item.remove(Socketed)  # the socket has since been made a part of it

    def pin_previews(self) -> None:
        for socket, ghost in self.previews.values():
            if ghost.alive:
                _pin(ghost, socket)

    def preview(self, world: World) -> None:
        if not (len(self._sockets) or self.previews):
            return
        takers = {
            item: socket for item, held in self._held if (socket := _taker_of(item, held._hold.ray_origin()))
        }
        for item, (socket, ghost) in list(self.previews.items()):
            if takers.get(item) is not socket or not ghost.alive:
                del self.previews[item]
                ghost.despawn()
        for item, socket in takers.items():
            if item not in self.previews and socket[Socket].preview:
                self.previews[item] = socket, _ghost_of(item, None)
                world.trigger(Feedback(item[Held].pointer, "detent"))
        for item, (socket, ghost) in self.previews.items():
            _pin(ghost, socket)
            frame = item[GlobalTransform]
            ghost[Transform].scale = [
                (frame.rotation * axis).dot(frame.to_world(axis) - frame.position) for axis in _AXES
            ]


def _empty(entity: Entity, socket: Socket) -> Entity | None:
    item, socket._item = socket._item, None
    if item is not None:
        entity.mark_changed(Socket)
        entity.world.trigger(SocketRelease(item), entity)
    return item


def _taker_of(item: Entity, ray_origin: Vec3 | None) -> Entity | None:
    return next(
        (socket for socket in _sockets_at(item, ray_origin) if socket[Socket]._would_take(item)), None
    )


def _sockets_at(item: Entity, ray_origin: Vec3 | None) -> list[Entity]:
    """Nearest first, and after those that it is really at, those that it is only in line with."""
    if GlobalTransform not in item or Guided in item:
        return []
    position, ranks, user = item[GlobalTransform].position, {}, item.world.resource(UserSpace)
    for entity, socket, frame in item.world.query(Entity, Socket, GlobalTransform):
        distance, radius = frame.position.distance(position), socket.radius * user.unit_at(entity)
        far = distance > radius
        if far and ray_origin is not None:
            distance = _gap_in_line(position, frame.position, ray_origin)
        if distance > radius or not entity.visible or is_disabled(entity):
            continue
        if item not in supports_of(entity):
            ranks[entity] = far, distance
    return sorted(ranks, key=ranks.__getitem__)


def _gap_in_line(item: Vec3, socket: Vec3, ray_origin: Vec3) -> float:
    """How far apart they are, once the item has slid along its ray as far as it may."""
    if (along := item - ray_origin).length:
        share = (socket - item).dot(along) / along.dot(along)
        item += along * max(-DEPTH_SLACK, min(share, DEPTH_SLACK))
    return item.distance(socket)


def supports_of(entity: Entity) -> set[Entity]:
    """All that it moves with, through parents and sockets. Seating one of those in it would chase itself."""
    found, waiting = set(), [entity]
    while waiting:
        for ancestor in waiting.pop().lineage():
            if ancestor not in found and Socketed in ancestor:
                waiting.append(ancestor[Socketed].socket)
            found.add(ancestor)
    return found


def _pin(item: Entity, socket: Entity) -> bool:
    """Return whether it had to be moved."""
    if place := socket.get(GlobalTransform):
        frame = item[GlobalTransform]
        if not Space(frame.position, frame.rotation).is_near(Space(place.position, place.rotation)):
            move_to(item, place.position, place.rotation)
            return True
    return False


def _ghost_of(entity: Entity, parent: Entity | None) -> Entity:
    place = entity[Transform].copy() if Transform in entity else Transform()
    ghost = entity.world.spawn(place, Intangible(), name=None if parent else "socket preview", parent=parent)
    if geometry := geometry_of(entity):
        ghost.insert(geometry, _GHOST)
    for child in entity.children:
        if child.visible:
            _ghost_of(child, ghost)
    return ghost


explain(Socket, Socketed, exact=True)
