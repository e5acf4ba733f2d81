"""The wording for common slips. Other areas add that for their own classes with `explain`."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import partial
from numbers import Real
from types import BuiltinFunctionType, FunctionType, GeneratorType, MethodType
from typing import Any, NoReturn

LONGEST_REPR = 60

NOT_COMPONENTS: dict[type, str] = {
    **dict.fromkeys(
        (int, float, bool, bytes, dict, set, tuple, type(None)), "Wrap it in a class of its own."
    ),
    **dict.fromkeys(
        (FunctionType, MethodType, BuiltinFunctionType, partial), "Call it, and pass what it returns."
    ),
    str: "For a name, write name={!r}.",
    GeneratorType: "Unpack it with *, or use spawn_batch() to make an entity of each item.",
}
"""The types that are given by mistake, each with its cure. That of `tuple` is for one of numbers."""
_EXACT: set[type] = set()
_UNMARKED: dict[type, str] = {}

_log = logging.getLogger("raygrip")


def explain(
    *kinds: type,
    as_component: str | None = None,
    assigned: str | None = None,
    on_entity: Mapping[str, str] | None = None,
    changed: str | None = None,
    exact: bool = False,
) -> None:
    """Give the cures for slips with these classes.

    `as_component` is for spawning what is no component. `assigned` is for setting a read-only attribute,
    whose name stands for {}. `on_entity` has what to write for each name that people look for on an entity.
    `changed` is for a `Changed` filter that cannot see how the class changes. An `exact` class is one
    whose subclasses have no effect as components.
    """
    for kind in kinds:
        if as_component is not None:
            NOT_COMPONENTS[kind] = as_component
        if assigned is not None:
            _explain_assignment(kind, assigned)
        if changed is not None:
            _UNMARKED[kind] = changed
        if exact:
            _EXACT.add(kind)
    for name, cure in (on_entity or {}).items():
        setattr(ComponentNames, name, NotAnAttribute(name, cure))


def _explain_assignment(kind: type, cure: str) -> None:
    """It is done from outside the class, so that type checkers still refuse the assignment."""
    assign: Any = kind.__setattr__

    def __setattr__(self: object, name: str, value: object) -> None:
        try:
            assign(self, name, value)
        except AttributeError:
            if not hasattr(type(self), name):
                raise
            raise AttributeError(
                f"{type(self).__name__}.{name} cannot be assigned. {cure.format(name)}"
            ) from None

    kind.__setattr__ = __setattr__  # type: ignore[assignment, method-assign]


def warn_of_subclass(kind: type) -> None:
    if base := next((base for base in kind.__mro__[1:] if base in _EXACT), None):
        _log.warning(
            f"raygrip: {kind.__name__} does not count as the {base.__name__} that it derives from, as "
            f"components are found by their exact class. Give the entity a plain {base.__name__}, and keep "
            "your own data in another component beside it."
        )
    elif kind.__module__.startswith("trimesh."):
        _log.warning(
            f"raygrip: A {kind.__name__} of trimesh is not drawn as a component. Pass it to app.load."
        )


def warn_of_unmarked(kind: type) -> None:
    if kind in _UNMARKED:
        _log.warning(
            f"raygrip: Changed[{kind.__name__}] sees when one is inserted, but not when it changes. "
            + _UNMARKED[kind]
        )


def brief(value: object) -> str:
    """What to call a value at the start of a sentence, as it may be an array of millions."""
    if inspect.isroutine(value):
        return f"The function {value.__qualname__.rpartition('<locals>.')[2]}"
    text = repr(value)
    return text if len(text) <= LONGEST_REPR and "\n" not in text else f"This {type(value).__name__}"


def refuse_numbers(values: Iterable[object]) -> None:
    if all(isinstance(value, Real) and not isinstance(value, Enum) for value in values):
        raise TypeError(f"{brief(values)} cannot be a component. {NOT_COMPONENTS[tuple]}") from None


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
        return [
            name for name in super().__dir__() if name not in vars(ComponentNames) or name.startswith("__")
        ]
