"""Reads the head as a pointer that acts on what it rests on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from raygrip.ecs import Entity
from raygrip.feel import Feel
from raygrip.picking import Drag, DragEnd, Draggable, DragStart, HoverMap, Scroll
from raygrip.picking.components import is_disabled
from raygrip.scene import Quat, Vec3
from raygrip.ui.context_menu import menu_owner_of, open_context_menu
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.input.routing import Gestures
from raygrip.ui.widgets.row_slots import RowAddress, address_of
from raygrip.xr import Input, Pose

from ..grab import Grabbable
from ..hold import Grip
from ..teleport import Teleportable
from .reach import answers_select, takes_clicks
from .readings import Reading, edges

RESTING_DEG = 2.0
_AHEAD = Vec3(0, 0, -1)


class Gaze:
    """A rest clicks or grabs, once. What it holds is let go at the next rest.

    A context menu opens at a rest on what takes no clicks, and else if the gaze stays on after its click.

    A hand that has no use for its own pinch or trigger lends it. The head and that hand then both drag.
    """

    def __init__(self) -> None:
        self.lender: Reading | None = None
        """The reading of that hand in this frame."""
        self.reset()

    def reset(self) -> None:
        self.progress = 0.0
        """How much of the dwell has passed, from 0 to 1."""
        self._target: Entity | None = None
        self._address: RowAddress | None = None
        self._lingering = False
        self._direction = Vec3(0, 0, -1)
        self._rested = 0.0
        self._spent = self._selecting = self._grabbing = self._by_hand = False
        self._hand: Vec3 | None = None
        self._nudge = Vec3()  # in the head's space

    def read(self, pointer: Entity, given: Input, seconds: float, feel: Feel) -> Reading:
        hand, self.lender = self.lender, None
        selecting, grabbing, head, cancelled = self._selecting, self._grabbing, given.head, False
        if given.recentered:  # tracking space has turned, and the head has not
            self._direction = head.rotation.forward
        if hand is not None and hand.select.pressed and not self._by_hand:
            target, self._by_hand, self._spent, self.progress = _target_of(pointer), True, True, 0.0
            self._target, self._hand, self._nudge = target, None, Vec3()
            self._address, self._lingering = address_of(target), False
            self._act_on(target, Grip in pointer)
        if self._by_hand:
            head = self._nudged(given, hand.grip if hand else Pose())
            if hand is None or not hand.select.held:
                cancelled = hand is None or hand.select.cancelled or not hand.select.released
                self._by_hand = self._selecting = self._grabbing = False
        else:
            self._dwell(pointer, head, seconds, feel)
        select = edges(selecting, self._selecting, cancelled=cancelled)
        return Reading(head, select=select, squeeze=edges(grabbing, self._grabbing, cancelled=cancelled))

    def _dwell(self, pointer: Entity, head: Pose, seconds: float, feel: Feel) -> None:
        grip = pointer.get(Grip)
        target = grip.hold.entity if grip else _target_of(pointer)
        moved = head.rotation.forward.angle_deg(self._direction) > RESTING_DEG
        if self._address and target and address_of(target) == self._address:
            self._target = target  # its list has made the row again
        if moved or target is not self._target:
            self._spent &= target is self._target and not grip
            self._address, self._lingering = address_of(target), False
            self._target, self._direction, self._rested = target, head.rotation.forward, 0.0
        self._selecting, self._grabbing = False, grip is not None
        self.progress = 0.0
        if target is not None and (self._lingering or not self._spent):
            self._rested += seconds
            if self._rested < feel.dwell:
                self.progress = self._rested / feel.dwell
            else:
                self._end_rest(pointer, target, grip is not None)

    def _end_rest(self, pointer: Entity, target: Entity, holding: bool) -> None:
        owner = None if holding else menu_owner_of(target)
        if owner and (self._lingering or (owner is target and not any(map(takes_clicks, target.lineage())))):
            hit = next(iter(pointer.world.resource(HoverMap)[pointer].values()))
            open_context_menu(owner, replace(hit, entity=target))
            self._lingering = False
        else:
            self._act_on(target, holding)
            self._lingering = owner is not None and self._selecting
        self._spent, self._rested = True, 0.0

    def _act_on(self, target: Entity | None, holding: bool) -> None:
        self._grabbing = (
            not holding and target is not None and not answers_select(target) and Grabbable in target
        )
        self._selecting = not (holding or self._grabbing)

    def _nudged(self, given: Input, hand: Pose) -> Pose:
        """The hand moves the point that is a metre along the gaze."""
        head, before, self._hand = given.head, self._hand, hand.position if hand.valid else None
        if before is not None and self._hand is not None and not given.recentered:
            self._nudge += head.rotation.inverse() * (self._hand - before) * (1, 1, 0)
        return replace(head, rotation=head.rotation * Quat.between(_AHEAD, _AHEAD + self._nudge))


def _target_of(pointer: Entity) -> Entity | None:
    for entity in _enabled_under(pointer):
        # Not any floor, or the user could never look down.
        spot = Teleportable in entity and entity[Teleportable].snap
        if spot or Grabbable in entity or answers_select(entity):
            return entity
    return None


def is_on_something(pointer: Entity) -> bool:
    """Whether a press of the pointer would do anything: a click, a grab, a drag or a scroll."""
    return _target_of(pointer) is not None or any(
        WidgetNode in entity or Draggable in entity or entity.is_observed(DragStart, Drag, DragEnd, Scroll)
        for entity in _enabled_under(pointer)
    )


def _enabled_under(pointer: Entity) -> Iterator[Entity]:
    for hit in pointer.world.resource(HoverMap).get(pointer, ()):
        hovered = hit if hit.alive else pointer.world.resource(Gestures).heir_under(pointer)
        if hovered and not is_disabled(hovered):
            yield from hovered.lineage()
