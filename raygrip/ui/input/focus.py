"""Which control gets the keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from raygrip.ecs import Entity, World
from raygrip.xr import Keyboard, Keystroke

if TYPE_CHECKING:
    from ..widgets.control import Control


class Focus:
    """A resource. As on the web, a control that was pressed shows its focus only if it takes text."""

    def __init__(self, world: World) -> None:
        self.control: Control | None = None
        self.shown = False
        self._keyboard = world.resource(Keyboard)

    @staticmethod
    def of(entity: Entity) -> Focus:
        return entity.world.resource(Focus)

    def move_to(self, control: Control | None, *, shown: bool = False) -> None:
        before, self.control = self.control, control
        self.shown = self._keyboard.wants_text = control is not None and (shown or control._takes_text)
        for changed in (before, control):
            if changed is not None:
                changed.repaint()
        if before is not control:
            try:
                if before is not None:
                    before._blurred()
            finally:
                if control is not None and self.control is control:
                    if control._surface is None:  # the other's commit has removed it
                        self.move_to(None)
                    else:
                        control._focused()

    def send(self, stroke: Keystroke) -> None:
        if self.control is not None and self.shown:
            used = self.control.handle_key(stroke)
            if stroke.key == "escape" and not used:
                self.move_to(None)
