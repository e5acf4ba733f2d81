"""The handle of a running script."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from .task import Task

T = TypeVar("T", covariant=True)


class Script(Generic[T]):
    """What `App.start` gives. Await it for its result; cancelling the one who waits cancels it too."""

    __slots__ = ("_task",)

    def __init__(self, task: Task[T]) -> None:
        self._task = task

    def __repr__(self) -> str:
        return f"<Script {self._task.get_name()}, {'done' if self.done else 'running'}>"

    def __await__(self) -> Generator[Any, None, T]:
        return self._task.join().__await__()

    @property
    def done(self) -> bool:
        """Whether it has returned, raised or been cancelled."""
        return self._task.done()

    def result(self) -> T:
        """What it returned. This raises what it raised, or `asyncio.CancelledError`."""
        return self._task.result()

    def cancel(self) -> None:
        """Raise `asyncio.CancelledError` in it where it waits, when scripts next run."""
        self._task.cancel()
