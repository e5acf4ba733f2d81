"""Stops observers and hooks that cause each other to run without end."""

import itertools
from collections.abc import Callable, Iterable

from .errors import Action, describe, run_all

MAX_DEPTH = 64
"""How deep observers may cause further observers to run."""


class Nesting:
    def __init__(self) -> None:
        self._depth = 0
        self._runaway = False
        self._suspects: dict[str, None] = {}

    def run(self, actions: Iterable[Action]) -> None:
        """Run the consequences of an event, one level deeper."""
        self.descend()
        try:
            run_all(itertools.takewhile(lambda _: not self._runaway, actions))
        finally:
            self.ascend()

    def descend(self) -> None:
        if self._depth >= MAX_DEPTH:
            self._runaway = True  # drops what is still queued, which may branch without end
            raise RecursionError(
                f"Observers caused each other to run {MAX_DEPTH} levels deep, so the rest was dropped. "
                f"The last to run: {', '.join(self._suspects)}. Give one a case in which it does nothing."
            )
        self._depth += 1

    def ascend(self) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._runaway = False
            self._suspects.clear()

    def calling(self, function: Callable[..., object]) -> None:
        """Note an observer or hook near the limit. The very last may be a bystander, so keep several."""
        if self._depth > MAX_DEPTH - 8:
            self._suspects[describe(function)] = None
