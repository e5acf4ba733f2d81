"""Gives each gizmo a rig, and begins and ends the gestures on it."""

from __future__ import annotations

from typing import Any

from raygrip.ecs import Discard, Entity, Insert, On, World
from raygrip.picking import Backends, Cancel, Modality, Pointer, PointerButton, Press, Release
from raygrip.picking.components import is_disabled
from raygrip.scene import Transform
from raygrip.ui import Feedback

from ..grab import Drop, Held
from ..hold import is_on
from ..sockets import Socket, Socketed
from ..visuals import OverlaySwitch
from . import meshes
from .backend import GizmoBackend
from .component import Gizmo, GizmoHeld, Role
from .gesture import GizmoGesture
from .rig import GizmoRig, has_room

MOST_SPARES = 8
"""So many rigs are kept, hidden, so that a gizmo that goes from one entity to another builds nothing."""


class Gizmos:
    """The resource. Both dictionaries are by the entity that has the `Gizmo`."""

    def __init__(self, world: World) -> None:
        self.rigs: dict[Entity, GizmoRig | None] = {}
        self.gestures: dict[Entity, GizmoGesture] = {}
        self._world, self._backend = world, GizmoBackend(world, self.rigs, self.gestures)
        self._spares: list[GizmoRig] = []
        self._seats: dict[Entity, Entity] = {}  # the sockets that gestures took things out of
        meshes.prepare()
        world.observe(self._add, Insert, components=[Gizmo])
        world.observe(self._remove, Discard, components=[Gizmo])
        world.observe(lambda on: self._end(on.entity, cancelled=True), Discard, components=[GizmoHeld])

    def work(self) -> None:
        """Make things follow the pointers that hold their handles."""
        for gesture in list(self.gestures.values()):
            self._follow(gesture)

    def place(self) -> None:
        for entity, rig in list(self.rigs.items()):
            if rig is None or not rig.is_whole:
                if rig is not None:
                    rig.root.despawn()
                rig = self.rigs[entity] = self._spare_rig()
            if self._is_usable(entity, rig):
                gesture = self.gestures.get(entity)
                rig.place(entity, gesture.progress() if gesture else None)
            else:
                rig.hide()

    def _spare_rig(self) -> GizmoRig:
        while self._spares:
            if (rig := self._spares.pop()).is_whole:
                return rig
            rig.root.despawn()
        rig = GizmoRig(self._world)
        rig.root.observe(self._press, Press)
        for ending in (Release, Cancel):
            rig.root.observe(self._let_go, ending)
        rig.root.observe(self._lose, Drop)
        overlay = self._world.resource(OverlaySwitch)
        overlay.others = [rig.root, *(other for other in overlay.others if other.alive)]
        return rig

    def _is_usable(self, entity: Entity, rig: GizmoRig) -> bool:
        """It is put away for a dialog, which it would show through, and while its entity is carried."""
        free = Transform in entity and entity.visible and not (Held in entity or is_disabled(entity))
        return free and has_room(entity) and self._world.resource(Modality).allows(rig.root)

    def _add(self, on: On[Any]) -> None:
        if not self.rigs:
            self._world.resource(Backends).add(self._backend)
        self.rigs[on.entity] = None

    def _remove(self, on: On[Any]) -> None:
        rig = self.rigs.pop(on.entity)
        if not self.rigs:
            self._world.resource(Backends).remove(self._backend)
        if rig is not None and len(self._spares) < MOST_SPARES:
            rig.hide()
            self._spares.append(rig)
        elif rig is not None:
            rig.root.despawn()
        self._end(on.entity, cancelled=True)

    def _press(self, on: On[Press]) -> None:
        press, owners = on.event, {rig.root: entity for entity, rig in self.rigs.items() if rig}
        entity = owners.get(on.entity)
        if not (entity and (rig := self.rigs[entity]) and Role in press.entity and is_on(press.pointer)):
            return
        if gesture := self.gestures.get(entity):
            if gesture.pointer is press.pointer and press.button is PointerButton.SQUEEZE:
                gesture.take_button(press.button)  # as a grab cancels the trigger's press
            return
        if not (rig.handles[press.entity[Role]] in rig.shown and self._is_usable(entity, rig)):
            return
        gesture = self.gestures[entity] = GizmoGesture(entity, rig, press)
        gesture.take_button(press.button)
        if press.button is PointerButton.SELECT:
            self._world.trigger(Feedback(press.pointer, "press"))
        entity.insert(GizmoHeld(press.pointer))
        if socketed := entity.get(Socketed):
            self._seats[entity] = socketed.socket
            entity.remove(Socketed)

    def _let_go(self, on: On[Release | Cancel]) -> None:
        event = on.event
        for entity, gesture in list(self.gestures.items()):
            if (gesture.pointer, gesture.button, gesture.handle.entity) == (
                event.pointer,
                event.button,
                event.entity,
            ):
                if isinstance(event, Release):
                    self._follow(gesture)
                self._end(entity, cancelled=isinstance(event, Cancel))

    def _lose(self, on: On[Drop]) -> None:
        """A grab can be cancelled without its press."""
        for entity, gesture in list(self.gestures.items()):
            if on.event.cancelled and gesture.handle.entity is on.original:
                self._end(entity, cancelled=True)

    def _follow(self, gesture: GizmoGesture) -> None:
        entity = gesture.target
        if self.gestures.get(entity) is not gesture:  # an observer of another one ended it
            return
        rig = self.rigs[entity]
        intact = gesture.handle.entity.visible and entity.parent is gesture.parent and is_on(gesture.pointer)
        if rig and intact and self._is_usable(entity, rig):
            gesture.follow()
        else:
            self._end(entity, cancelled=True)

    def _end(self, entity: Entity, cancelled: bool) -> None:
        if (gesture := self.gestures.pop(entity, None)) is None:
            return
        seat = self._seats.pop(entity, None)
        entity.remove(GizmoHeld)
        if not cancelled and gesture.has_changed:
            gesture.commit()
            return
        if cancelled and (pointer := gesture.pointer.get(Pointer)):
            pointer.cancel(gesture.button)
        gesture.put_back()
        socket = seat and seat.get(Socket)
        if seat and socket and socket.item is None and entity.alive and Held not in entity:
            entity.insert(Socketed(seat))
