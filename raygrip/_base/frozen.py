"""Frozen dataclasses that are quick to make, for those of which every frame makes dozens."""

import dataclasses
import functools
from typing import Any, TypeVar

T = TypeVar("T")


def quick(kind: type[T]) -> type[T]:
    """Give a frozen dataclass without slots an `__init__` that spares each field `object.__setattr__`."""
    names = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    stores = "".join(f"\n    own[{name!r}] = {name}" for name in names)
    namespace: dict[str, Any] = {}
    exec(f"def __init__(self, {', '.join(names)}):\n    own = self.__dict__{stores}", namespace)
    namespace["__init__"].__defaults__ = kind.__init__.__defaults__
    kind.__init__ = functools.wraps(kind.__init__)(namespace["__init__"])  # type: ignore[method-assign]
    return kind


def altered(value: T, **changes: object) -> T:
    """Like `dataclasses.replace` for a `quick` class, without its checks."""
    copy = object.__new__(type(value))
    copy.__dict__.update(value.__dict__, **changes)
    return copy
