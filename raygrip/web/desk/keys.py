"""Reads a browser's keys as a desktop window's."""

from raygrip.xr import Keystroke
from raygrip.xr.keyboard import NAMED_KEYS, shortcut_of

from ..server.messages import SentKey


def name_of(code: str) -> str:
    """The simulator's name for a KeyboardEvent's `code`, such as "KeyW" or "ArrowUp"."""
    if code.startswith("Shift"):
        return "SHIFT"
    return code.removeprefix("Key").removeprefix("Digit").removeprefix("Arrow").upper()


def keystroke_of(sent: SentKey) -> Keystroke | None:
    if sent.text:
        return Keystroke("paste" if sent.pasted else "", sent.text)
    if (name := sent.name.lower().removeprefix("arrow")) in NAMED_KEYS:
        return Keystroke(name, shift=sent.shift, control=sent.control)
    shortcut = shortcut_of(name, sent.shift) if sent.control else None
    return Keystroke(shortcut) if shortcut and shortcut != "paste" else None  # which comes with its text
