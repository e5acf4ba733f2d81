"""The presses that open a context menu."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import takewhile

from raygrip.ecs import Entity, On, Time, World
from raygrip.feel import Feel
from raygrip.picking import Cancel, Draggable, HoverMap, Pointer, PointerButton, Press, Release
from raygrip.picking.pointer import DesktopPointer
from raygrip.scene import Vec3
from raygrip.scene.space import space_of
from raygrip.scene.user_space import UserSpace
from raygrip.scene.visible_to import is_desktop_only
from raygrip.ui import ContextMenu, Feedback
from raygrip.ui.context_menu import menu_owner_of, open_context_menu

from .grab import grabbable_of
from .hold import Grip
from .pointing.hand_pointer import HandPointer


@dataclass
class _StillPress:
    owner: Entity
    button: PointerButton
    since: float
    depth: float
    point: Vec3 | None  # both in the user's space
    released: bool = False
    cancelled: bool = False


class MenuGestures:
    """Select must be held, as its click is the entity's own. A squeeze need only be let go."""

    def __init__(self, world: World) -> None:
        self.presses: dict[Entity, _StillPress] = {}
        self._world, self._menus = world, world.query(ContextMenu)

    def begin(self, on: On[Press]) -> None:
        press = on.event
        # A list that takes a press over as it is dragged makes no new one of it.
        if not len(self._menus) or on.entity is not on.original or press.pointer in self.presses:
            return
        if (owner := menu_owner_of(press.entity)) is None:
            return
        if press.button is PointerButton.SELECT:  # a slider that is held still is still being set
            within = takewhile(lambda entity: entity is not owner, press.entity.lineage())
            if any(Draggable in entity and entity[Draggable].immediate for entity in within):
                return
        elif grabbable_of(press.entity) and not _is_mouse(press.pointer):
            return
        now, depth = self._world.resource(Time).real_elapsed, press.hit.distance
        depth /= self._world.resource(UserSpace).size
        self.presses[press.pointer] = _StillPress(
            owner, press.button, now, depth, self._aim_of(press.pointer, depth)
        )

    def note_release(self, on: On[Release]) -> None:
        if (press := self.presses.get(on.event.pointer)) and press.button is on.event.button:
            press.released = True

    def note_cancel(self, on: On[Cancel]) -> None:
        if press := self.presses.get(on.event.pointer):
            press.cancelled = True

    def update(self) -> None:
        feel, now = self._world.resource(Feel), self._world.resource(Time).real_elapsed
        for pointer, press in list(self.presses.items()):
            point, long = self._aim_of(pointer, press.depth), now - press.since >= feel.long_press
            slack = max(feel.tip_drag, press.depth * math.radians(2 * feel.ray_drag_deg))
            still = not press.cancelled and point and press.point and point.distance(press.point) <= slack
            if press.released or long or not still:
                del self.presses[pointer]
                asks = press.button is PointerButton.SQUEEZE if press.released else Grip not in pointer
                if still and asks:
                    self._open(pointer, press.owner)

    def _open(self, pointer: Entity, owner: Entity) -> None:
        for entity, hit in self._world.resource(HoverMap).get(pointer, {}).items():
            if entity.alive and menu_owner_of(entity) is owner:
                pointer[Pointer].cancel()
                if not is_desktop_only(owner):
                    self._world.trigger(Feedback(pointer, "press"))
                open_context_menu(owner, hit)
                return

    def _aim_of(self, pointer: Entity, depth: float) -> Vec3 | None:
        user, probe = (
            self._world.resource(UserSpace).at_picking,
            Pointer in pointer and pointer[Pointer].probe,
        )
        if desktop := pointer.get(DesktopPointer):
            user = space_of(desktop.camera)
        return user.to_local(probe.at(depth * abs(user.size))) if probe else None


def _is_mouse(pointer: Entity) -> bool:
    return HandPointer in pointer and pointer[HandPointer].kind == "mouse"
