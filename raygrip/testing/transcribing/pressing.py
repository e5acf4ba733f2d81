"""Notes clicks, pokes, drags, menus, scrolling and typing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from raygrip import ui
from raygrip.ecs import Entity, On
from raygrip.interaction import Pointers
from raygrip.interaction.pointing.reach import answers_select
from raygrip.interaction.travel.purposes import presses_nothing
from raygrip.picking import (
    Cancel,
    Click,
    DragDrop,
    Over,
    Pointer,
    PointerButton,
    PointerEvent,
    Press,
    Ray,
    Release,
    Scroll,
    Tip,
)
from raygrip.picking.components import is_disabled
from raygrip.picking.events import DragEvent
from raygrip.scene import Vec3
from raygrip.ui.context_menu import ContextPanel
from raygrip.ui.engine.node import WidgetNode
from raygrip.ui.input.focus import Focus
from raygrip.ui.widgets.keyboard import VirtualKeyboard
from raygrip.ui.widgets.scroller import Scroller
from raygrip.xr import Keystroke, Side

from ..targets import center_of
from . import source
from .naming import Name, names_of, widget_of
from .notes import Notes
from .source import Deed, call, hand, number, vector


@dataclass
class _Press:
    entity: Entity
    target: Entity
    """The entity, or the control that it is part of."""
    names: list[Name]
    side: Side
    start: float
    point: Vec3
    middle: Vec3
    pokes: bool
    answers: bool
    """Whether the target is meant to be pressed."""
    value: object
    end: Vec3 | None = None
    onto: Name | None = None
    clicked: bool = False
    released: bool = False


class Pressing:
    def __init__(self, notes: Notes) -> None:
        self._notes, self._user = notes, notes.user
        self._open: dict[Entity, _Press] = {}
        self._menus: set[Entity] = set()
        self._scrolling: tuple[Deed, object, float] | None = None
        self._typing: tuple[Deed, str] | None = None
        self._entered: tuple[float, Entity, Side] | None = None
        notes.listen(PointerEvent, self._hear)
        focus: Any = notes.world.resource(Focus)
        send = focus.send

        def send_noted(stroke: Keystroke) -> None:
            if not any(stroke is typed for typed in self._user.app.input.typed):
                self._key(stroke)
            send(stroke)

        focus.send, self._takes_keys = send_noted, False

    def after_frame(self) -> None:
        for pointer in [pointer for pointer, press in self._open.items() if press.released]:
            self._end(pointer)
        for stroke in self._user.app.input.typed:
            if self._takes_keys or stroke.key == "tab":
                self._key(stroke)
                self._takes_keys = True
        self._takes_keys = self._notes.world.resource(Focus).shown
        menus = dict(self._notes.world.query(Entity, ContextPanel))
        for owner in (menu.owner for entity, menu in menus.items() if entity not in self._menus):
            press = self._open.popitem()[1] if self._open else None
            names, side = (press.names, press.side) if press else (names_of(self._user, owner), "right")
            self._notes.use(side, "secondary")
            self._notes.add([name.call("open_menu", hand(side)) for name in names], side=side)
        self._menus = set(menus)

    def finish(self, failed: bool) -> None:
        for pointer, press in list(self._open.items()):
            press.clicked = failed and press.end is None
            self._end(pointer)
        if failed and self._entered and self._entered[0] == self._notes.now:
            _, entity, side = self._entered
            names = names_of(self._user, entity)
            self._notes.add(exact=names[0].call("hover", hand(side)) if names else "", side=side)

    def _hear(self, on: On[PointerEvent]) -> None:
        event, press = on.event, self._open.get(on.event.pointer)
        if event.pointer not in vars(self._notes.world.resource(Pointers)).values():
            return  # the app's own pointer will act by itself
        if isinstance(event, Scroll):
            self._scroll(event)
        elif isinstance(event, Over):
            self._entered = self._notes.now, event.entity, self._notes.side_of(event.pointer)
        elif getattr(event, "button", None) is not PointerButton.SELECT:
            return
        elif isinstance(event, Press):
            self._begin(event)
        elif press is None:
            return
        elif isinstance(event, DragDrop):
            press.onto = next(iter(names_of(self._user, event.entity)), None)
        elif event.entity is not press.entity and press.entity.alive:
            return
        elif isinstance(event, DragEvent):
            press.end = _point_of(event)
        elif isinstance(event, Click):
            press.clicked = True
            self._end(event.pointer)
        elif isinstance(event, Release) and press.end and WidgetNode not in press.target:
            press.released = True  # a DragDrop may follow in this frame
        elif isinstance(event, Release | Cancel):
            if isinstance(event, Cancel):
                press.answers = False
            self._end(event.pointer)

    def _begin(self, event: Press) -> None:
        if (other := self._open.get(event.pointer)) and other.start == self._notes.now:
            if other.answers:  # one press reaches all that does not block
                return
            del self._open[event.pointer]
        self._end(event.pointer)  # if its target was despawned, no release came
        lineage, side = list(event.entity.lineage()), self._notes.side_of(event.pointer)
        if presses_nothing(event.pointer, PointerButton.SELECT):
            return
        self._notes.use(side, "trigger")
        if any(widget_of(part, VirtualKeyboard) or part.name == "gizmo" for part in lineage):
            return
        control = next((part for part in lineage if widget_of(part, ui.Control)), None)
        target = control or next(filter(answers_select, lineage), event.entity)
        answers = not is_disabled(target) and (control is not None or answers_select(target))
        slider = widget_of(target, ui.Slider)
        self._open[event.pointer] = _Press(
            entity=event.entity,
            target=target,
            names=names_of(self._user, target),
            side=side,
            start=self._notes.now,
            point=event.hit.point,
            middle=center_of(target),
            pokes=isinstance(event.pointer[Pointer].probe, Tip),
            answers=answers,
            value=slider.value if slider else None,
        )

    def _end(self, pointer: Entity) -> None:
        if (press := self._open.pop(pointer, None)) is None:
            return
        names, side, held = press.names, hand(press.side), self._notes.now - press.start
        start, lasts = vector(press.point, 3), press.end is not None or held > 0.3
        sweep = call("user.drag", start, vector(press.end or press.point, 3), side, f"seconds={number(held)}")
        exact = sweep if lasts else call("user.click", start, side)
        alive, ways = press.target.alive, []
        if alive and (slider := widget_of(press.target, ui.Slider)):
            digits = 3 - math.ceil(math.log10(abs(slider.max - slider.min) or 1))
            if slider.value != press.value or press.clicked:
                ways = [name.call("drag", number(slider.value, digits), side) for name in names]
                exact = names[0].call("drag", number(slider.value, digits + 3), side) if names else exact
        elif press.end and press.onto and WidgetNode not in press.target:
            ways = [name.call("drag", press.onto.alone, side) for name in names]
        elif press.end and press.answers and not press.clicked:
            is_list = alive and any(widget_of(part, Scroller) for part in press.target.lineage())
            end = vector(press.middle + press.end - press.point)
            ways = [] if is_list else [name.call("drag", end, side) for name in names]
        elif (
            press.answers
            and (press.clicked or not alive)
            and (not alive or widget_of(press.target, Scroller) is None)
        ):
            actions = ("poke", "click") if press.pokes else ("click",)
            ways = [name.call(action, side) for action in actions for name in names]
        step = self._notes.add([*ways, exact] if ways else (), exact, press.side)
        step.start = press.start if lasts else step.end

    def _scroll(self, event: Scroll) -> None:
        notes, side, lineage = self._notes, self._notes.side_of(event.pointer), list(event.entity.lineage())
        target = next(
            (part for part in lineage if widget_of(part, Scroller) or part.is_observed(Scroll)), None
        )
        target = target or next((part for part in lineage if widget_of(part, ui.Control)), None)
        if target is None:
            return
        notes.use(side, "stick")
        sideways = abs(event.x) > abs(event.y)
        step, what, notches = self._scrolling or (None, None, 0.0)
        if not (step is notes.steps[-1] and what == (target, sideways) if step else False):
            step, notches = notes.add(side=side), 0.0
        assert step is not None
        notches += event.x if sideways else -event.y
        options = number(notches, 1), hand(side), "sideways=True" * sideways
        ways = [name.call("scroll", *options) for name in names_of(self._user, target, by_parts=False)]
        view = widget_of(target, Scroller)
        moves = (
            (view.max_offset_x if sideways else view.max_offset) > 0 if view else target.is_observed(Scroll)
        )
        meant = moves and abs(notches) >= 0.5
        step.ways, step.exact, step.end = ways * meant, "" if meant else "".join(ways[:1]), notes.now
        self._scrolling = step, (target, sideways), notches

    def _key(self, stroke: Keystroke) -> None:
        notes = self._notes
        if stroke.key:
            options = "shift=True" * stroke.shift, "control=True" * stroke.control
            code = call("user.press_key", source.text(stroke.key), *options)
            if stroke.key == "paste":
                code = f"user.app.world.resource(Keyboard).clipboard = {source.text(stroke.text)}\n{code}"
            notes.add([code])
            return
        step, typed = self._typing or (None, "")
        last = next((each for each in reversed(notes.steps) if each.ways), None)
        if step is None or step is not last:
            step, typed = notes.add(), ""
        step.ways, step.end = [call("user.type", source.text(typed + stroke.text))], notes.now
        self._typing = step, typed + stroke.text


def _point_of(event: DragEvent) -> Vec3:
    """On a panel, where the ray meets that, as a test's ray comes from another side."""
    node = event.entity.get(WidgetNode)
    shape = node.panel.shape() if node and node.panel else None
    return (shape.pointed_at(event.probe) if shape and isinstance(event.probe, Ray) else None) or event.point
