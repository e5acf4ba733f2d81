"""Ready-made run conditions, and ways to combine conditions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, TypeAlias

from .component import check_types
from .errors import name_of
from .params import Param
from .states import check_states
from .system import BoundSystem, System

Condition: TypeAlias = Callable[..., object]


class _Derived:
    """A condition that is put together here, so that it can declare just what it reads."""

    def __init__(self, name: str, test: Callable[[Any], object], param: Param) -> None:
        def condition(value: Any = None) -> object:
            return test(value)

        condition.__qualname__ = name
        self.system = System(condition, "condition")
        self.system.params["value"] = param

    def __call__(self) -> object:
        raise TypeError("This is a run condition. Pass it to run_if() without calling it.")


def as_condition(condition: Condition) -> System:
    return condition.system if isinstance(condition, _Derived) else System(condition, "condition")


def in_state(*states: Enum) -> Condition:
    """Return a condition that is true while any of these states is current."""
    check_states(*states)
    return _on_resources(
        f"in_state({', '.join(map(str, states))})",
        lambda resources: any(resources.get(type(state)) is state for state in states),
        map(type, states),
    )


def resource_exists(kind: type) -> Condition:
    """Return a condition that is true while the world has a resource of this class."""
    check_types([kind])
    return _on_resources(f"resource_exists({kind.__name__})", lambda resources: kind in resources, [kind])


def all_of(*conditions: Condition) -> Condition:
    """Return a condition that is true if all of these are. Testing stops at the first false one."""
    return _combined("all_of", all, conditions)


def any_of(*conditions: Condition) -> Condition:
    """Return a condition that is true if any of these is. Testing stops at the first true one."""
    return _combined("any_of", any, conditions)


def none_of(*conditions: Condition) -> Condition:
    """Return a condition that is true if none of these is. Testing stops at the first true one."""
    return _combined("none_of", lambda answers: not any(answers), conditions)


def _on_resources(name: str, test: Callable[[dict[type, Any]], bool], kinds: Iterable[type]) -> Condition:
    derived = _Derived(name, test, Param(lambda system: lambda: system.world._resources))
    derived.system.access.reads.update(("resource", kind) for kind in kinds)
    return derived


def _combined(
    name: str, combine: Callable[[Iterable[bool]], bool], conditions: Iterable[Condition]
) -> Condition:
    parts = [as_condition(condition) for condition in conditions]

    def bind(system: BoundSystem) -> Callable[[], object]:
        bound = [BoundSystem(part, system.world) for part in parts]
        return lambda: (part.holds() for part in bound)

    names = ", ".join(name_of(part.function) for part in parts)
    derived = _Derived(f"{name}({names})", combine, Param(bind))
    for part in parts:
        derived.system.access |= part.access
    return derived
