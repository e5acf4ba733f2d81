"""Whose a widget's attributes are.

A built-in widget refuses any that it lacks, as that is a slip. A user's subclass may have any, so built-in
widgets keep out of its way: their state has names with two underscores, they reach inherited helpers
through `super()`, and most of their properties give way to an attribute of the same name.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from raygrip._base.checks import suggestion

from .style import StyleOptions

RESERVED = frozenset(
    {
        *("children", "count", "disabled", "entity", "focused", "hovered", "is_open", "max_offset", "offset"),
        *("options", "pixels", "pressed", "rect", "selection", "style", "text", "value", "values"),
    }
)
"""The properties that do not give way. No name may join them, nor be given to one more class."""

_MEANT = {
    "enabled": "disabled",
    "value": "text",
    "label": "text",
    "title": "text",
    "text": "value",
    "checked": "value",
}


class _Yielding:
    """Stands for a built-in property in a subclass. It has no `__set__`, so an instance's own value wins."""

    def __init__(self, name: str, built_in: property) -> None:
        self._name, self._built_in = name, built_in

    def __get__(self, widget: object, kind: type) -> Any:
        if widget is None:  # or a dataclass would take it for a default
            raise AttributeError(f"type object {kind.__name__!r} has no attribute {self._name!r}")
        return self._built_in.__get__(widget, kind)


def yield_names_to(kind: type) -> None:
    """Let a user's class, its instances and its mixins have the names of built-in properties."""
    if is_built_in(kind):
        return
    theirs = [vars(base) for base in kind.__mro__ if not is_built_in(base)]
    nearest = next(filter(is_built_in, kind.__mro__))
    kept = vars(nearest) if nearest.__name__ == "ValueControl" else ()  # which had no subclasses to break
    for name, built_in in _properties(kind).items():
        if name not in RESERVED and name not in kept and name not in vars(kind):
            own = (members[name] for members in theirs if name in members)
            found = (member for member in own if not isinstance(member, _Yielding))
            setattr(kind, name, next(found, _Yielding(name, built_in)))


def check_assignment(kind: type, name: str) -> bool:
    """Refuse a slip. Returns whether a built-in property is set, which only the app's thread may do."""
    known = getattr(kind, name, ...)
    if type(known) is property and known.fset is not None:
        return is_built_in(known.fset)
    if (known is ... or type(known) is property) and is_built_in(kind):
        raise AttributeError(f"A {kind.__name__} has no {name!r} to set. {_cure(kind, name)}")
    return False


def check_keywords(kind: type, style: Iterable[str]) -> None:
    """A keyword that a widget does not know is taken for a style, so a misspelt option is among those."""
    for name in set(style).difference(styles := StyleOptions.__annotations__):
        options = [each for base in kind.__mro__[:-1] for each in inspect.signature(base.__init__).parameters]  # type: ignore[misc]
        cure = suggestion(name, [*options, *styles]) or " Leave it out, or see the widget's reference."
        raise TypeError(
            f"A {kind.__name__} has no option {name!r}, and {name!r} is not a style keyword.{cure}"
        ) from None


def built_in_setters(kind: type) -> frozenset[str]:
    """The names for which `check_assignment` is known to be true, which saves asking it in every frame."""
    own = _properties(kind).items()
    return frozenset(name for name, member in own if member.fset and getattr(kind, name, None) is member)


def setter_of(kind: type, name: str) -> Callable[[Any, Any], None]:
    """That of a built-in property, whatever a subclass has of the same name."""
    if (setter := _properties(kind).get(name, property()).fset) is None:
        raise TypeError(f"A {kind.__name__} has no option {name!r} to set. {_cure(kind, name)}")
    return setter


def is_built_in(definition: object) -> bool:
    return str(getattr(definition, "__module__", "")).startswith("raygrip.ui.")


def _properties(kind: type) -> dict[str, property]:
    bases = filter(is_built_in, reversed(kind.__mro__))
    return {name: member for base in bases for name, member in vars(base).items() if type(member) is property}


def _cure(kind: type, name: str) -> str:
    settable = [key for key, member in _properties(kind).items() if member.fset]
    if _MEANT.get(name) in settable:
        return f"Set .{_MEANT[name]}."
    if name == "position":
        return "To move a panel, set panel.entity[Transform].position."
    if name in StyleOptions.__annotations__:
        return f"It is a style: write restyle({name}=...)."
    if name == "style":
        return "Write restyle(...)."
    if name == "visible":
        return "Set .entity.visible."
    if name in ("parent", "panel", "children"):
        return "Use a container's add() and remove()."
    if name in inspect.signature(kind).parameters:
        return f"Pass {name}= when you make it."
    if name in _properties(kind):
        return "It can only be read."
    return suggestion(name, settable).strip() or "For data of your own, subclass it or use attach()."
