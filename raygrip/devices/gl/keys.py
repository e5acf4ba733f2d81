"""The keyboard and clipboard of a window."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any

from raygrip.xr.input import Keystroke
from raygrip.xr.keyboard import NAMED_KEYS, shortcut_of

from .libraries import glfw_errors

if TYPE_CHECKING:
    from .window import Window


class WindowKeys:
    """What is typed into a window, in order, and which keys are down."""

    def __init__(self, window: Window) -> None:
        self.held: set[int] = set()
        self._glfw = window.glfw
        self._names = {getattr(self._glfw, f"KEY_{name.upper()}"): name for name in NAMED_KEYS}
        self._names |= {self._glfw.KEY_KP_ENTER: "enter"}
        self._typed: list[Keystroke] = []
        self._tapped: deque[int] = deque(maxlen=64)  # bounded, as only the simulator takes them
        self._glfw.set_key_callback(window.handle, self._on_key)
        self._glfw.set_char_callback(window.handle, self._on_character)

    @property
    def clipboard(self) -> str:
        with glfw_errors(self._glfw):  # glfw counts an empty clipboard as one
            text: bytes | None = self._glfw.get_clipboard_string(None)
        return (text or b"").decode(errors="replace")

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._glfw.set_clipboard_string(None, text.encode(errors="replace").decode())

    def take(self) -> tuple[Keystroke, ...]:
        # Pasted text goes into the input, so that the input alone says what happened.
        typed, self._typed = self._typed, []
        return tuple(
            Keystroke("paste", self.clipboard) if stroke.key == "paste" else stroke for stroke in typed
        )

    def take_tapped(self) -> list[int]:
        """The keys that went down since the last call, also those that are up again."""
        return [self._tapped.popleft() for _ in range(len(self._tapped))]

    def _on_character(self, _: Any, codepoint: int) -> None:
        self._typed.append(Keystroke(text=chr(codepoint)))

    def _on_key(self, _: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        glfw = self._glfw
        if action == glfw.RELEASE:
            self.held.discard(key)
            return
        # Windows reports AltGr, which types characters, as Ctrl with Alt.
        control = bool(modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER)) and not modifiers & glfw.MOD_ALT
        if not control:
            self.held.add(key)
            if action == glfw.PRESS:
                self._tapped.append(key)
        if key in self._names:
            self._typed.append(
                Keystroke(self._names[key], shift=bool(modifiers & glfw.MOD_SHIFT), control=control)
            )
        elif control and 32 < key < 127:
            letter = glfw.get_key_name(key, scancode) or ""  # by the layout, unless that is not Latin
            letter = letter if letter.isascii() and letter else chr(key).lower()
            if shortcut := shortcut_of(letter, bool(modifiers & glfw.MOD_SHIFT)):
                self._typed.append(Keystroke(shortcut))
