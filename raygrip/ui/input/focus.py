"""Which control gets the keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from raygrip.ecs import Entity, World
from raygrip.xr import Keyboard, Keystroke

from ..engine.node import node_of

if TYPE_CHECKING:
    from ..widgets.control import Control


class Focus:
    """A resource. As on the web, a control that was pressed shows its focus only if it takes text."""

    def __init__(self, world: World, make_keyboard: Callable[[str], object]) -> None:
        self.control: Control | None = None
        self.shown = False
        self.keyboard: Entity | None = None
        """The one in the world, which goes when the focus moves."""
        self.keyboard_called = False
        """Whether that goes to the control at the end of the frame, once the head and panels are placed."""
        self._world = world
        self._keys = world.resource(Keyboard)
        self._make_keyboard = make_keyboard
        self._layout = ""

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

    def call_keyboard(self, layout: str) -> None:
        if not (self.keyboard and self.keyboard.alive and layout == self._layout):
            self.close_keyboard()
            self.keyboard, self._layout = self._world.spawn(self._make_keyboard(layout)), layout
        self.keyboard_called = True

    def close_keyboard(self) -> None:
        keyboard, self.keyboard, self.keyboard_called = self.keyboard, None, False
        if keyboard is not None:
            keyboard.despawn()
