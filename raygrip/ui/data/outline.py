"""Nested dicts and lists as the rows of a tree. Only what is expanded is ever looked into."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

TreePath = tuple[Any, ...]


def is_nested(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Mapping | Sequence) and not isinstance(value, str | bytes)


class TreeLevel:
    """What is directly in a dict or a list.

    In a list, a dict with one entry stands for that entry. Other dicts and lists are named by their index.
    """

    def __init__(self, data: Any, path: TreePath) -> None:
        self.path = path
        self.names: list[Any] = data.tolist() if isinstance(data, np.ndarray) else list(data)
        self.values: list[Any] = (
            list(data.values()) if isinstance(data, Mapping) else [None] * len(self.names)
        )
        kinds = () if isinstance(data, Mapping) else set(map(type, self.names))
        if any(issubclass(kind, Mapping | list | np.ndarray) for kind in kinds):
            entries: list[tuple[Any, Any]] = []
            for index, item in enumerate(self.names):
                if isinstance(item, Mapping) and len(item) == 1:
                    entries += item.items()
                elif isinstance(item, Mapping | list | np.ndarray):
                    entries.append((index, item))
                else:
                    entries.append((item, None))
            self.names, self.values = [name for name, _ in entries], [value for _, value in entries]
        self.opened: dict[Hashable, TreeLevel] = {}

    @cached_property
    def ids(self) -> Sequence[Hashable]:
        """The names if they tell the entries apart, as those last when the data changes. Else positions."""
        with suppress(TypeError):
            if len(set(self.names)) == len(self.names):
                return self.names
        return range(len(self.names))

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        return dict(zip(self.ids, range(len(self.names)), strict=True))


class TreeEntry(NamedTuple):
    level: TreeLevel
    position: int
    address: tuple[Hashable, ...]
    """The ids from the top down to it."""

    @property
    def path(self) -> TreePath:
        return *self.level.path, self.level.names[self.position]

    @property
    def is_branch(self) -> bool:
        value = self.level.values[self.position]
        return is_nested(value) and len(value) > 0

    @property
    def text(self) -> str:
        name, value = self.level.names[self.position], self.level.values[self.position]
        if value is None or is_nested(value):
            return str(name)
        return f"{name}: {value:.6g}" if isinstance(value, float | np.floating) else f"{name}: {value}"

    def below(self) -> TreeLevel:
        if (level := self.level.opened.get(self.address[-1])) is None:
            level = self.level.opened[self.address[-1]] = TreeLevel(
                self.level.values[self.position], self.path
            )
        return level


class TreeRows:
    """It remembers what is expanded when the data is replaced."""

    def __init__(self) -> None:
        self._top = TreeLevel({}, ())
        self._expanded: dict[tuple[Hashable, ...], set[Hashable]] = defaultdict(set)  # by the parent
        self._rows: tuple[list[tuple[TreeLevel, tuple[Hashable, ...]]], list[int]] | None = None

    def __len__(self) -> int:
        return len(self._flat()[1])

    def __getitem__(self, row: int) -> TreeEntry:
        levels, positions = self._flat()
        (level, above), position = levels[row], positions[row]
        return TreeEntry(level, position, (*above, level.ids[position]))

    def replace(self, data: Any) -> None:
        self._top, self._rows = TreeLevel(data, ()), None

    def row_of(self, entry: TreeEntry) -> int | None:
        levels, positions = self._flat()
        with suppress(ValueError):
            row = levels.index((entry.level, entry.address[:-1])) + entry.position
            while positions[row] != entry.position or levels[row][0] is not entry.level:
                row += 1  # past what is expanded above it
            return row
        return None

    def lineage(self, steps: Sequence[Any], *, by_name: bool) -> list[TreeEntry]:
        """The entries along a path, or along an address, as far as there are any."""
        entries: list[TreeEntry] = []
        for step in steps:
            if entries and not entries[-1].is_branch:
                break
            level, above = (entries[-1].below(), entries[-1].address) if entries else (self._top, ())
            if step not in (level.names if by_name else level.positions):
                break
            position = level.names.index(step) if by_name else level.positions[step]
            entries.append(TreeEntry(level, position, (*above, level.ids[position])))
        return entries

    def is_expanded(self, entry: TreeEntry) -> bool:
        return entry.is_branch and entry.address[-1] in self._expanded.get(entry.address[:-1], ())

    def set_expanded(self, entry: TreeEntry, expanded: bool) -> None:
        if entry.is_branch and expanded != self.is_expanded(entry):
            self._expanded[entry.address[:-1]] ^= {entry.address[-1]}
            self._rows = None

    def children(self, entry: TreeEntry | None) -> list[TreeEntry]:
        level, above = (entry.below(), entry.address) if entry else (self._top, ())
        return [TreeEntry(level, position, (*above, own)) for position, own in enumerate(level.ids)]

    def _flat(self) -> tuple[list[tuple[TreeLevel, tuple[Hashable, ...]]], list[int]]:
        if self._rows is None:
            self._rows = [], []
            self._flatten(self._top, (), *self._rows)
        return self._rows

    def _flatten(
        self,
        level: TreeLevel,
        above: tuple[Hashable, ...],
        levels: list[tuple[TreeLevel, tuple[Hashable, ...]]],
        positions: list[int],
    ) -> None:
        """Python's work is for the expanded entries only."""
        start, wanted = 0, self._expanded.get(above, ())
        for position in sorted(level.positions[own] for own in wanted if own in level.positions):
            if (entry := TreeEntry(level, position, (*above, level.ids[position]))).is_branch:
                levels += [(level, above)] * (position + 1 - start)
                positions += range(start, position + 1)
                self._flatten(entry.below(), entry.address, levels, positions)
                start = position + 1
        levels += [(level, above)] * (len(level.names) - start)
        positions += range(start, len(level.names))
