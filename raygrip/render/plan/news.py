"""Changes that several painters follow, each at its own pace."""

from __future__ import annotations

import weakref
from collections.abc import Collection, Iterable


class News:
    def __init__(self) -> None:
        self._readers: list[weakref.ref[set[int]]] = []

    def reader(self, unread: Iterable[int]) -> set[int]:
        """A set that gains every number that is told, for as long as it is kept. Its owner empties it."""
        numbers = set(unread)
        self._readers = [*(each for each in self._readers if each() is not None), weakref.ref(numbers)]
        return numbers

    def tell(self, numbers: Collection[int]) -> None:
        for reader in self._readers:
            if (unread := reader()) is not None:
                unread.update(numbers)
