"""Slips with widgets that would otherwise pass in silence."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING

from raygrip._base.checks import suggestion

from .style import Style, StyleOptions

if TYPE_CHECKING:
    from .widget import Widget

_OURS = "raygrip.ui."
_MEANT = {
    "enabled": "disabled",
    "value": "text",
    "label": "text",
    "title": "text",
    "text": "value",
    "checked": "value",
}
_SIZES = [f"{limit}{side}" for limit in ("", "min_", "max_") for side in ("width", "height")]


def check_assignment(widget: Widget, name: str) -> None:
    """Built-in properties are for the app's thread, and only a user's own class may gain attributes."""
    kind = type(widget)
    known = getattr(kind, name, ...)
    if known is ... and kind.__module__.startswith(_OURS):
        raise AttributeError(f"A {kind.__name__} has no {name!r} to set. {_cure(kind, name)}")
    if type(known) is property and known.fget.__module__.startswith(_OURS):
        widget._check_thread()


def _cure(kind: type, name: str) -> str:
    settable = [key for key, member in inspect.getmembers(kind) if getattr(member, "fset", None)]
    if _MEANT.get(name) in settable:
        return f"Set .{_MEANT[name]}."
    if name == "position":
        return "To move a panel, set panel.entity[Transform].position."
    if name in StyleOptions.__annotations__:
        return f"It is a style: write restyle({name}=...)."
    if name in ("visible", "name"):
        return f"Set .entity.{name}."
    if name in inspect.signature(kind).parameters:
        return f"Pass {name}= when you make it."
    return suggestion(name, settable).strip() or "For data of your own, subclass it or use attach()."


def child_cure(child: object) -> str:
    if isinstance(child, type):
        return f"It is a class: write {child.__name__}(...)."
    if isinstance(child, str):
        return f"Write ui.Label({child!r})."
    if hasattr(child, "__iter__") and child.__iter__ is not None:
        return "Unpack a list with *."
    return "Make a widget of it, such as a ui.Label."


def check_not_metres(style: Style, pixel_size: float) -> None:
    """A panel of a few pixels, and of less than a centimetre, was surely meant in metres."""
    for name in _SIZES:
        size = getattr(style, name)
        if isinstance(size, float) and 0 < size < min(10, 0.01 / pixel_size):
            raise ValueError(
                f"A panel's {name} is in pixels of {pixel_size * 1000:g} mm, not in metres. "
                f"For {size:g} m, write {name}={size / pixel_size:.0f}."
            )
