"""The wording for common slips. None of it runs for code that is right."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from enum import Enum
from numbers import Real
from typing import Any, NoReturn

LONGEST_REPR = 60


def brief(value: object) -> str:
    """What to call a value at the start of a sentence, as it may be an array of millions."""
    if inspect.isroutine(value):
        return f"The function {value.__qualname__.rpartition('<locals>.')[2]}"
    text = repr(value)
    return text if len(text) <= LONGEST_REPR and "\n" not in text else f"This {type(value).__name__}"


def refuse_numbers(values: Iterable[object]) -> None:
    if all(isinstance(value, Real) and not isinstance(value, Enum) for value in values):
        raise TypeError(
            f"{brief(values)} cannot be a component. For a position, write Transform((x, y, z))."
        ) from None


def refuse_plugin(kind: type) -> None:
    build = getattr(kind, "build", None)
    if inspect.isfunction(build) and list(inspect.signature(build).parameters)[1:] == ["world"]:
        raise TypeError(
            f"{kind.__name__} is a plugin: write app.world.add_plugin(...). "
            "If it is meant as a component, derive it from Component."
        )


def parameter_cure(annotation: object) -> str:
    """What a system's parameter probably stands for, as sentences that end in a space."""
    if annotation is None or annotation is float:
        return "For the frame's seconds, take `time: Res[Time]` and read time.delta. "
    if isinstance(annotation, type) and annotation.__module__ != "builtins":
        name = annotation.__name__
        return f"Write Res[{name}] for a resource, or Query[{name}] for what entities hold. "
    return ""


class NotAnAttribute:
    """Explains a name that is looked for in vain. `__getattr__` would slow down every other attribute."""

    def __init__(self, name: str, cure: str) -> None:
        self._message = f"An entity has no {name!r}, as that belongs to a component. Write {cure}."

    def __get__(self, entity: object, owner: type | None = None) -> Any:
        if entity is None:
            return self
        raise AttributeError(self._message)

    def __set__(self, entity: object, value: object) -> NoReturn:
        raise AttributeError(self._message)


class ComponentNames:
    """A base of `Entity`. The names are set from outside, so that type checkers still refuse them."""

    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if name not in _CURES]


_CURES = {
    **{name: f"entity[Transform].{name}" for name in ("position", "rotation", "scale")},
    **{
        name.lower(): f"entity[{name}], or entity.insert({name}(...))"
        for name in ("Transform", "Material", "Mesh")
    },
    "color": "entity[Material].color, or entity.insert(entity[Material].replace(color=...))",
}
for _name, _cure in _CURES.items():
    setattr(ComponentNames, _name, NotAnAttribute(_name, _cure))
