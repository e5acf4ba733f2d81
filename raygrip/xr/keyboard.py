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


def shortcut_of(letter: str, shift: bool) -> str | None:
    """The key that a letter stands for with Ctrl or Cmd."""
    return "redo" if letter == "z" and shift else SHORTCUTS.get(letter)


class Clipboard(Protocol):
    clipboard: str


class Keyboard:
    """The resource that holds the clipboard, and tells the device whether the app is taking typed text."""

    def __init__(self) -> None:
        self.wants_text = False
        """Whether the app is taking typed text. While this is true, letter keys do not move the simulator."""
        self._holder: Clipboard | None = None
        self._text = ""

    @property
    def clipboard(self) -> str:
        """The text on the system's clipboard, or on the app's private one if no window is open."""
        return self._holder.clipboard if self._holder else self._text

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._text = text
        if self._holder:
            self._holder.clipboard = text


def share_clipboard(world: World, holder: Clipboard | None) -> None:
    """A device that has a window calls this as it opens."""
    world.resource(Keyboard)._holder = holder
