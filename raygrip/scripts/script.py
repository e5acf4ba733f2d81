"""The handle of a running script."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from .task import Task

T = TypeVar("T", covariant=True)


class Script(Generic[T]):
    """A running script, as `App.start` returns it.

    ```python
    script = app.start(app.wait(2))
    script.cancel()
    ```

    Await a script to get its result. Cancelling the code that awaits a script cancels that script too.
    """

    __slots__ = ("_task",)

    def __init__(self, task: Task[T]) -> None:
        self._task = task

    def __repr__(self) -> str:
        return f"<Script {self._task.get_name()}, {'done' if self.done else 'running'}>"

    def __await__(self) -> Generator[Any, None, T]:
        return self._task.join().__await__()

    @property
    def done(self) -> bool:
        """Whether the script has returned, raised an exception or been cancelled."""
        return self._task.done()

    def result(self) -> T:
        """Return the script's result. If it failed or was cancelled, raise that exception instead."""
        return self._task.result()

    def cancel(self) -> None:
        """Cancel the script. When scripts next run, its current `await` raises `asyncio.CancelledError`."""
        self._task.cancel()
