"""The names of keys, and what goes back out to a window: text capture and the clipboard."""

from typing import Protocol

from raygrip.ecs import World

NAMED_KEYS = (
    "backspace",
    "delete",
    "down",
    "end",
    "enter",
    "escape",
    "home",
    "left",
    "right",
    "tab",
    "up",
    "f12",
)
SHORTCUTS = {"a": "select_all", "c": "copy", "x": "cut", "v": "paste", "z": "undo", "y": "redo"}
KEYS = (*NAMED_KEYS, *SHORTCUTS.values())


class Clipboard(Protocol):
    clipboard: str


class Keyboard:
    """The resource with the clipboard, which also tells the device whether keys are wanted as text."""

    def __init__(self) -> None:
        self.wants_text = False
        """Whether something is taking typed keys. While it is true, the simulator does not walk by them."""
        self._holder: Clipboard | None = None
        self._text = ""

    @property
    def clipboard(self) -> str:
        """The system's while a window is open, and else one of the app's own."""
        return self._holder.clipboard if self._holder else self._text

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._text = text
        if self._holder:
            self._holder.clipboard = text


def share_clipboard(world: World, holder: Clipboard | None) -> None:
    """A device that has a window calls this as it opens."""
    world.resource(Keyboard)._holder = holder
