"""Which control gets the keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from raygrip.ecs import Entity, Hidden, World, inner
from raygrip.xr import Keyboard, Keystroke

from ..engine.node import node_of
from ..engine.preparations import BUDGET, Preparations

if TYPE_CHECKING:
    from ..widgets.control import Control


class Focus:
    """A resource. As on the web, a control that was pressed shows its focus only if it takes text."""

    def __init__(self, world: World, make_keyboard: Callable[[str], object]) -> None:
        self.control: Control | None = None
        self.shown = False
        self.keyboard: Entity | None = None
        """The one that is open in the world, until the focus moves."""
        self.keyboard_called = False
        """Whether that goes to the control at the end of the frame, once the head and panels are placed."""
        self._world = world
        self._keys = world.resource(Keyboard)
        self._make_keyboard = make_keyboard
        self._keyboards: dict[str, Entity] = {}  # by layout

    @staticmethod
    def of(entity: Entity) -> Focus:
        return entity.world.resource(Focus)

    def move_to(self, control: Control | None, *, shown: bool = False) -> None:
        before, self.control = self.control, control
        takes_text = control is not None and type(control).takes_text
        self.shown = self._keys.wants_text = control is not None and (shown or takes_text)
        for changed in (before, control):
            if changed is not None:
                node_of(changed).ringed = changed is control and shown and not takes_text
                changed.repaint()
        if before is not control:
            try:
                self.close_keyboard()
                if before is not None:
                    type(before).handle_focus_change(before, False)
            finally:
                if control is not None and self.control is control:
                    if node_of(control).panel is None:  # the other's commit has removed it
                        self.move_to(None)
                    else:
                        type(control).handle_focus_change(control, True)

    def send(self, stroke: Keystroke) -> None:
        """A control that was removed keeps the focus until the next frame, but gets no more keys."""
        if self.control is not None and self.shown and node_of(self.control).panel is not None:
            used = self.control.handle_key(stroke)
            if stroke.key == "escape" and not used:
                self.move_to(None)

    def prepare_keyboard(self, layout: str) -> None:
        if self._kept(layout) is None:
            Preparations.of(self._world).add(layout, self._spawn_ahead(layout))

    def call_keyboard(self, layout: str) -> None:
        keyboard = self._kept(layout) or self._spawn(layout, self._make_keyboard(layout))
        if keyboard is not self.keyboard:
            self.close_keyboard()
            self.keyboard, keyboard.name, keyboard.visible = keyboard, "keyboard", True
        self.keyboard_called = True

    def close_keyboard(self) -> None:
        """It is kept for the next time, hidden and nameless."""
        keyboard, self.keyboard, self.keyboard_called = self.keyboard, None, False
        if keyboard is not None and not inner.is_despawned(keyboard):
            keyboard.name, keyboard.visible = None, False

    def _kept(self, layout: str) -> Entity | None:
        keyboard = self._keyboards.get(layout)
        return None if keyboard is None or inner.is_despawned(keyboard) else keyboard

    def _spawn(self, layout: str, widget: object) -> Entity:
        keyboard = self._keyboards[layout] = self._world.spawn(widget, Hidden())
        return keyboard

    def _spawn_ahead(self, layout: str) -> Iterator[int]:
        widget = self._make_keyboard(layout)
        yield BUDGET
        if self._kept(layout) is None:
            self._spawn(layout, widget)
            yield BUDGET
