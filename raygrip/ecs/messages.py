"""Messages: values that systems write and read later, each reader at its own pace."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from .entity import Entity

T = TypeVar("T")

MAX_WAITING = 65_536
"""How many messages of one type wait for what may never come: a fixed step, or a reader of removals."""


class MessageQueue:
    """Positions count every message ever sent, so that they survive expiry."""

    __slots__ = ("_first", "_items", "_last_frame", "_this_frame", "fixed_step", "has_reader")

    def __init__(self) -> None:
        self._items: list[Any] = []
        self._first = self._last_frame = self._this_frame = 0
        self.fixed_step = 0  # the end of the queue when the latest fixed step began
        self.has_reader = False

    @property
    def end(self) -> int:
        return self._first + len(self._items)

    def send(self, message: object) -> None:
        self._items.append(message)

    def offer(self, message: object) -> None:
        """Send what nobody may ever ask for, without it piling up in a world that has no frames."""
        self._items.append(message)
        if not self.has_reader and len(self._items) > 2 * MAX_WAITING:
            self._drop_before(self.end - MAX_WAITING)

    def start(self, cursor: int, fixed: bool) -> int:
        return max(cursor, self._first, 0 if fixed else self._last_frame)

    def at(self, position: int) -> Any:
        return self._items[position - self._first]

    def begin_frame(self, wait_for_fixed_step: bool) -> None:
        self._last_frame, self._this_frame = self._this_frame, self.end
        keep = self._last_frame
        if wait_for_fixed_step:
            keep = max(min(keep, self.fixed_step), keep - MAX_WAITING)
        self._drop_before(keep)

    def _drop_before(self, position: int) -> None:
        if position > self._first:
            del self._items[: position - self._first]
            self._first = position


class Messages(dict[object, MessageQueue]):
    """Every queue of a world, by message type."""

    in_fixed_step = False

    def __missing__(self, kind: object) -> MessageQueue:
        queue = self[kind] = MessageQueue()
        return queue


class _Reader:
    __slots__ = ("_cursor", "_messages", "_queue")

    def __init__(self, messages: Messages, kind: object) -> None:
        self._messages = messages
        self._queue = messages[kind]
        self._queue.has_reader = True
        self._cursor = 0

    def __len__(self) -> int:
        queue = self._queue
        return queue.end - queue.start(self._cursor, self._messages.in_fixed_step) if queue._items else 0

    def _unread(self) -> Iterator[Any]:
        queue, end = self._queue, self._queue.end
        while (position := queue.start(self._cursor, self._messages.in_fixed_step)) < end:
            self._cursor = position + 1
            yield queue.at(position)


class MessageReader(_Reader, Generic[T]):
    """A system parameter that yields the messages of class T that the system has not read yet, in order."""

    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        return self._unread() if self._queue._items else iter(())


class Removed(_Reader, Generic[T]):
    """A system parameter that yields each entity that recently lost a T, or was despawned with one."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Entity]:
        return self._unread() if self._queue._items else iter(())


class MessageWriter(Generic[T]):
    """A system parameter that sends messages of class T."""

    __slots__ = ("_kind", "_queue")

    def __init__(self, messages: Messages, kind: type[T]) -> None:
        self._kind = kind
        self._queue = messages[kind]

    def send(self, message: T) -> None:
        """Send the message to every `MessageReader[T]`."""
        if not isinstance(message, self._kind):
            raise TypeError(f"A MessageWriter[{self._kind.__name__}] cannot send {message!r}.")
        self._queue.send(message)
