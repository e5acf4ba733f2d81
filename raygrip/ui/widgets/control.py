"""The base of the widgets that pointers operate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Unpack

from raygrip.ecs import Entity, Event
from raygrip.picking import Compound, Disabled, Hovered, PointerEvent, Pressed
from raygrip.picking.components import is_disabled
from raygrip.scene import Color, ColorLike
from raygrip.scene.color import as_color

from ..style import StyleOptions
from ..widget import Widget


@dataclass(frozen=True)
class Feedback(Event):
    """Asks for the feel of something to be given to the hand behind a pointer."""

    pointer: Entity
    kind: Literal["hover", "press", "detent", "grab"]


class Control(Widget):
    def __init__(
        self, *children: Widget, disabled: bool, name: str | None, **style: Unpack[StyleOptions]
    ) -> None:
        self._starts_disabled = bool(disabled)
        super().__init__(*children, name=name, **style)

    @property
    def disabled(self) -> bool:
        """A disabled widget is dimmed, and cannot be operated."""
        return Disabled in self._entity if self._entity and self._entity.alive else self._starts_disabled

    @disabled.setter
    def disabled(self, disabled: bool) -> None:
        self._starts_disabled = bool(disabled)
        if self._entity and self._entity.alive:
            if disabled:
                self._entity.insert(Disabled(), overwrite=False)
            else:
                self._entity.remove(Disabled)

    def on_add(self, entity: Entity) -> None:
        super().on_add(entity)
        entity.insert(Compound(), *[Disabled()] * self._starts_disabled)

    def _handle(self, event: PointerEvent) -> None:
        """Take an event that reached it while it is enabled. Button events are those of select."""

    def _lit(self, color: ColorLike, panel: ColorLike) -> Color:
        """The colour as it looks now: faded when disabled, lighter when hovered, darker when pressed."""
        color, pressed = as_color(color), self.entity.get(Pressed)
        if is_disabled(self.entity):
            return color.mix(panel, 0.6)
        if pressed and pressed.selecting:
            return color.mix("black", 0.25)
        return color.mix("white", 0.16) if Hovered in self.entity else color
