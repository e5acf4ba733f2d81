"""Turns one pointer's hover and inputs, frame after frame, into its events."""

from __future__ import annotations

import math
from collections.abc import Callable

from raygrip.ecs import Entity
from raygrip.feel import Feel
from raygrip.scene.space import WORLD, Space

from . import events
from .claims import caught
from .components import is_disabled
from .pointer import ButtonInput, CancelInput, Pointer, PointerButton, PointerInput
from .press import ActivePress, Events, Hover, PressedEntity
from .probes import Hit, Probe, Ray, has_moved, moved_by

_TICK = 5e-10  # half a nanosecond, so that a limit on time is inclusive whatever the rounding


class Tracker:
    """A frame calls `leave`, `enter` and `act`, each for all pointers before the next."""

    def __init__(self, entity: Entity, pointer: Pointer) -> None:
        self.entity = entity
        self.pointer = pointer
        self.hover: Hover = {}
        self.entered: dict[Entity, Hit] = {}  # what is hovered, with its ancestors, outermost first
        self.presses: dict[PointerButton, ActivePress] = {}
        self._probe: Probe | None = None
        self._space = WORLD
        self._streaks: dict[tuple[PointerButton, Entity], tuple[int, float]] = {}  # count, and when
        self._hovered_before: Hover = {}
        self._entered_before: dict[Entity, Hit] = {}

    @property
    def was_on(self) -> bool:
        """Whether it had a probe in the last frame. One that stays off has no events."""
        return self._probe is not None

    def go_along(self, space: Space) -> None:
        """Have the frame's movement measured in this space, wherever that was in the last one."""
        if space != self._space and self._probe is not None:
            step = space @ self._space.inverse()
            self._probe = moved_by(self._probe, step)
            for press in self.presses.values():
                press.carry(step)
        self._space = space

    def leave(self, hover: Hover) -> Events:
        self._hovered_before, self._entered_before = self.hover, self.entered
        entered: dict[Entity, Hit] = {}
        self.hover, self.entered = hover, entered
        for entity, hit in hover.items():
            for ancestor in reversed(list(entity.lineage())):
                if ancestor not in entered:
                    entered[ancestor] = hover.get(ancestor, hit)
        for entity, hit in self._hovered_before.items():
            if entity not in hover:
                yield events.Out(entity, self.entity, hit)
        for entity, hit in reversed(self._entered_before.items()):
            if entity not in self.entered:
                yield events.Leave(entity, self.entity, hit, entity in self._hovered_before)
        for press in self.presses.values():
            yield from press.leave_targets(hover)
            yield from self._ending_streaks(press.drop_unfit())

    def enter(self) -> Events:
        for press in self.presses.values():
            yield from press.enter_targets(self.hover)
        for entity, hit in self.entered.items():
            if entity not in self._entered_before:
                yield events.Enter(entity, self.entity, hit, entity in self.hover)
        for entity, hit in self.hover.items():
            if entity not in self._hovered_before:
                yield events.Over(entity, self.entity, hit)

    def act(
        self,
        probe: Probe | None,
        inputs: list[PointerInput],
        feel: Feel,
        now: float,
        hover_of: Callable[[Ray], Hover],
    ) -> Events:
        before, self._probe = self._probe, probe
        if probe is None:
            yield from self._cancel(None)
            return
        if before is not None and has_moved(before, probe, size := abs(self._space.size)):
            own = self.pointer.drag_threshold_deg
            for press in self.presses.values():
                yield from press.move(
                    probe, self.hover, feel.ray_drag_deg if own is None else own, feel.tip_drag * size
                )
            for entity, hit in self.hover.items():
                yield events.Move(entity, self.entity, hit)
        for given in inputs:
            if isinstance(given, CancelInput):
                yield from self._cancel(given.button)
            elif not isinstance(given, ButtonInput):
                yield from (
                    events.Scroll(hit.entity, self.entity, hit, given.x, given.y) for hit in self._enabled()
                )
            elif given.down and given.button not in self.presses:
                yield from self._press(given.button, probe, feel, now)
            elif not given.down and given.button in self.presses:
                yield from self._release(given.button, feel, now, hover_of)

    def _enabled(self) -> list[Hit]:
        return [hit for entity, hit in self.hover.items() if not is_disabled(entity)]

    def _cancel(self, only: PointerButton | None) -> Events:
        for button in list(self.presses):
            if only in (None, button):
                yield from self._ending_streaks(self.presses.pop(button).cancel())

    def _ending_streaks(self, ending: Events) -> Events:
        """A cancelled press is not the first half of a double click."""
        for event in ending:
            if isinstance(event, events.Cancel):
                self._streaks.pop((event.button, event.entity), None)
            yield event

    def _press(self, button: PointerButton, probe: Probe, feel: Feel, now: float) -> Events:
        self._streaks = {
            key: s for key, s in self._streaks.items() if now - s[1] <= feel.double_click + _TICK
        }
        press = self.presses[button] = ActivePress(self.entity, button, probe, now)
        for hit in map(caught, self._enabled()) if button is PointerButton.SELECT else self._enabled():
            count = self._streaks.get((button, hit.entity), (0, now))[0] + 1
            self._streaks[button, hit.entity] = count, now
            yield from press.begin(hit, count)

    def _release(
        self, button: PointerButton, feel: Feel, now: float, hover_of: Callable[[Ray], Hover]
    ) -> Events:
        probe, slack = self._probe, self.pointer.click_slack_deg
        if slack is None:
            slack = feel.click_slack_deg if feel.aim_help else 0.0

        def slipped_off(contact: PressedEntity) -> bool:
            """Whether the ray is just beside the entity, which is still in plain view."""
            if not isinstance(probe, Ray):
                return False
            towards = contact.last_point() - probe.origin
            near = towards.length < math.inf and 0 < probe.direction.angle_deg(towards) <= slack
            return near and contact.entity in hover_of(Ray(probe.origin, towards, probe.length))

        press = self.presses.pop(button)
        for event in press.release(self.hover, slipped_off, now - press.time <= feel.double_click + _TICK):
            if isinstance(event, events.Click):
                self._streaks[button, event.hit.entity] = event.count, now
            yield event
