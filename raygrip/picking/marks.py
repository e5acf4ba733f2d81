"""Keeps the `Hovered` and `Pressed` components up to date."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from raygrip.ecs import Entity
from raygrip.ecs.errors import run_all

from .components import Hovered, Pressed
from .pointer import PointerButton
from .tracker import Tracker


class Marks:
    def __init__(self) -> None:
        self._marks: dict[type, dict[Entity, object]] = {Hovered: {}, Pressed: {}}
        self._causes: list[object] = []

    def write(self, trackers: Mapping[Entity, Tracker]) -> None:
        causes: list[object] = []
        for pointer, tracker in trackers.items():
            causes += pointer, tuple(tracker.entered), tuple(tracker.hover)
            for button, press in tracker.presses.items():
                causes.append(button)
                for contact in press.contacts:
                    causes.append(tuple(contact.entity.lineage()))
        if causes != self._causes:  # which is rare
            self._causes = causes
            self._rewrite(trackers)

    def _rewrite(self, trackers: Mapping[Entity, Tracker]) -> None:
        # For each entity: all the pointers, and those among them that are direct, or selecting.
        hovered: dict[Entity, tuple[set[Entity], set[Entity]]] = {}
        pressed: dict[Entity, tuple[set[Entity], set[Entity]]] = {}
        for pointer, tracker in trackers.items():
            for entity in tracker.entered:
                _count(hovered, entity, pointer, entity in tracker.hover)
            for button, press in tracker.presses.items():
                for entity in (
                    ancestor for contact in press.contacts for ancestor in contact.entity.lineage()
                ):
                    _count(pressed, entity, pointer, button is PointerButton.SELECT)
        changes = []
        for kind, sets in ((Hovered, hovered), (Pressed, pressed)):
            before = self._marks[kind]
            marks = self._marks[kind] = {
                e: kind(frozenset(every), frozenset(some)) for e, (every, some) in sets.items()
            }
            changes += [partial(_mark, entity, kind, None) for entity in before if entity not in marks]
            changes += [
                partial(_mark, entity, kind, mark)
                for entity, mark in marks.items()
                if before.get(entity) != mark
            ]
        run_all(changes)


def _count(
    sets: dict[Entity, tuple[set[Entity], set[Entity]]], entity: Entity, pointer: Entity, special: bool
) -> None:
    every, some = sets.setdefault(entity, (set(), set()))
    every.add(pointer)
    if special:
        some.add(pointer)


def _mark(entity: Entity, kind: type, mark: object | None) -> None:
    if entity.alive and mark is None:
        entity.remove(kind)
    elif entity.alive:
        entity.insert(mark)
