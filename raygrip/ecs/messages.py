"""Messages: values that systems write and read later, each reader at its own pace."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from .entity import Entity

T = TypeVar("T")

MAX_WAITING = 65_536
"""How many old messages of one type wait for a fixed step, which never comes while time is paused."""


class MessageQueue:
    """Positions count every message ever sent, so that they survive expiry."""

    __slots__ = ("_first", "_items", "_last_frame", "_this_frame", "fixed_step")

    def __init__(self) -> None:
        self._items: list[Any] = []
        self._first = self._last_frame = self._this_frame = 0
        self.fixed_step = 0  # the end of the queue when the latest fixed step began

    @property
    def end(self) -> int:
        return self._first + len(self._items)

    def send(self, message: object) -> None:
        self._items.append(message)

    def start(self, cursor: int, fixed: bool) -> int:
        return max(cursor, self._first if fixed else self._last_frame)

    def at(self, position: int) -> Any:
        return self._items[position - self._first]

    def begin_frame(self, wait_for_fixed_step: bool) -> None:
        if not self._items:
            return
        self._last_frame, self._this_frame = self._this_frame, self.end
        keep = self._last_frame
        if wait_for_fixed_step:
            keep = max(min(keep, self.fixed_step), keep - MAX_WAITING, self._first)
        del self._items[: keep - self._first]
        self._first = keep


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
        self._cursor = 0

    def __len__(self) -> int:
        return self._queue.end - self._queue.start(self._cursor, self._messages.in_fixed_step)

    def _unread(self) -> Iterator[Any]:
        queue, end = self._queue, self._queue.end
        while (position := queue.start(self._cursor, self._messages.in_fixed_step)) < end:
            self._cursor = position + 1
            yield queue.at(position)


class MessageReader(_Reader, Generic[T]):
    """Yields the messages of type T that this system has not read yet, in the order they were sent."""

    __slots__ = ()

    def __iter__(self) -> Iterator[T]:
        return self._unread()


class Removed(_Reader, Generic[T]):
    """Yields, once each, the entities that lost a T in this frame or the last, despawned ones too."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Entity]:
        return self._unread()


class MessageWriter(Generic[T]):
    """Sends messages of type T."""

    __slots__ = ("_kind", "_queue")

    def __init__(self, messages: Messages, kind: type[T]) -> None:
        self._kind = kind
        self._queue = messages[kind]

    def send(self, message: T) -> None:
        if not isinstance(message, self._kind):
            raise TypeError(f"A MessageWriter[{self._kind.__name__}] cannot send {message!r}.")
        self._queue.send(message)
