"""Derived selections: the best few entities under a pointer, with events of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from raygrip._base import checks
from raygrip.ecs import Commands, Entity, EntityEvent, WorldView
from raygrip.ecs.errors import blame

from .components import is_disabled
from .pointer import ButtonInput, CancelInput, PointerButton, PointerInput
from .probes import Hit
from .queries import RetainedQuery, Traversal


@dataclass(frozen=True)
class SelectionEvent(EntityEvent, bubbles=True):
    """The base class of a selection's events. Hovering and widgets are not affected by them."""

    entity: Entity
    pointer: Entity
    """The pointer or sensor."""
    hit: Hit
    selection: Selection


class SelectionOver(SelectionEvent):
    """The entity joined the selection."""


class SelectionOut(SelectionEvent):
    """The entity left the selection."""


@dataclass(frozen=True)
class SelectionPress(SelectionEvent):
    """A button went down while the entity was selected. Exactly one `SelectionRelease` follows."""

    button: PointerButton


@dataclass(frozen=True)
class SelectionRelease(SelectionEvent):
    """The press that sent `SelectionPress` has ended, wherever the pointer is now."""

    button: PointerButton
    cancelled: bool


class Selection(RetainedQuery):
    """A selection that `PointerQuery.select` made.

    `selection[pointer]` gives this frame's hits, best first.
    """

    __iter__ = None

    def __init__(
        self,
        where: Callable[[Hit], object] | None,
        key: Callable[[Hit], Any] | None,
        count: int | None,
        name: str,
        pointers: Iterable[Entity] | None,
        max_distance: float | None,
        max_hits: int | None,
    ) -> None:
        super().__init__(self._consider, name, pointers, max_distance, max_hits)
        self._where, self._key = where, key
        self._count = None if count is None else checks.count(count, "count", low=1)
        self._candidates: dict[Entity, dict[Entity, tuple[Any, Hit]]] = {}
        self._members: dict[Entity, dict[Entity, Hit]] = {}
        self._presses: dict[tuple[Entity, PointerButton], dict[Entity, Hit]] = {}

    def __getitem__(self, pointer: Entity) -> tuple[Hit, ...]:
        return tuple(self._members.get(pointer, {}).values())

    def _begin_frame(self) -> None:
        super()._begin_frame()
        self._candidates = {}

    def _consider(self, source: Entity, hit: Hit, world: WorldView, commands: Commands) -> Traversal:
        candidates = self._candidates.setdefault(source, {})
        if hit.entity not in candidates and (self._where is None or self._where(hit)):
            candidates[hit.entity] = self._key(hit) if self._key else 0, hit
        enough = self._key is None and len(candidates) == self._count  # the nearest are the best
        return Traversal.HALT if enough else Traversal.CONTINUE

    def _rank(self, errors: list[BaseException]) -> dict[Entity, dict[Entity, Hit]]:
        try:
            return {source: self._best(found.values()) for source, found in self._candidates.items()}
        except Exception as error:
            blame(error, f"comparing the keys of the {self.name}")
            errors.append(error)
            return {}

    def _best(self, candidates: Iterable[tuple[Any, Hit]]) -> dict[Entity, Hit]:
        ranked = sorted(candidates, key=lambda candidate: candidate[0])  # stable, so ties go to the nearer
        return {hit.entity: hit for _, hit in ranked[: self._count]}

    def _events(
        self, inputs: Mapping[Entity, list[PointerInput]], errors: list[BaseException]
    ) -> Iterator[SelectionEvent]:
        """`inputs` has every pointer that is switched on."""
        ranked = {} if self._removed else self._rank(errors)
        before, self._members = self._members, ranked
        for kind, these, those in ((SelectionOut, before, ranked), (SelectionOver, ranked, before)):
            for source, hits in these.items():
                yield from (
                    kind(e, source, hit, self) for e, hit in hits.items() if e not in those.get(source, ())
                )
        for (pointer, button), pressed in list(self._presses.items()):
            pressed.update((e, hit) for e, hit in ranked.get(pointer, {}).items() if e in pressed)
            for entity in [entity for entity in pressed if not entity.visible or is_disabled(entity)]:
                yield SelectionRelease(entity, pointer, pressed.pop(entity), self, button, cancelled=True)
            if pointer not in inputs or not self._serves(pointer, is_pointer=True):
                yield from self._release(pointer, button, cancelled=True)
        for pointer, given in inputs.items():
            for item in given:
                yield from self._take(pointer, item)

    def _take(self, pointer: Entity, given: PointerInput) -> Iterator[SelectionEvent]:
        if isinstance(given, CancelInput):
            for button in [given.button] if given.button else PointerButton:
                yield from self._release(pointer, button, cancelled=True)
        elif isinstance(given, ButtonInput) and not given.down:
            yield from self._release(pointer, given.button, cancelled=False)
        elif isinstance(given, ButtonInput) and (pointer, given.button) not in self._presses:
            pressed = {hit.entity: hit for hit in self[pointer] if not is_disabled(hit.entity)}
            self._presses[pointer, given.button] = pressed
            yield from (
                SelectionPress(entity, pointer, hit, self, given.button) for entity, hit in pressed.items()
            )

    def _release(self, pointer: Entity, button: PointerButton, cancelled: bool) -> Iterator[SelectionEvent]:
        for entity, hit in self._presses.pop((pointer, button), {}).items():
            yield SelectionRelease(entity, pointer, hit, self, button, cancelled)
