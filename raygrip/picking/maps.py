"""What each pointer is pointing at in this frame, as read-only resources."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

from raygrip.ecs import Entity

from .probes import Hit, Probe

T = TypeVar("T")


class _ByPointer(Mapping[Entity, T]):
    def __init__(self) -> None:
        self._values: dict[Entity, T] = {}

    def __getitem__(self, pointer: Entity) -> T:
        return self._values[pointer]

    # Mapping's own versions of these go through __getitem__, at several times the cost.
    if not TYPE_CHECKING:

        def get(self, pointer, default=None):
            return self._values.get(pointer, default)

    def __contains__(self, pointer: object) -> bool:
        return pointer in self._values

    def __iter__(self) -> Iterator[Entity]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._values})"


class RayMap(_ByPointer[Probe]):
    """A resource that maps the entity of each active pointer to its probe."""


class PointerHits(_ByPointer[tuple[Hit, ...]]):
    """A resource that maps each pointer to all hits that hovering or a query looked at, nearest first."""


class OverMap(_ByPointer[tuple[Hit, ...]]):
    """A resource that maps each pointer to its hits, up to and including the first entity that blocks."""


class HoverMap(_ByPointer[Mapping[Entity, Hit]]):
    """A resource that maps each pointer to the entities that it hovers, nearest first, each with its hit."""
