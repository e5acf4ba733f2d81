"""Input that comes from elsewhere than the device, and that is recorded and replayed with the device's."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeAlias, TypeVar

from raygrip._base.checks import suggestion
from raygrip.ecs import Time, World
from raygrip.ecs.inner import check_thread

from . import format
from .codec import channel_codec
from .format import RecordingError

T = TypeVar("T")
Traffic: TypeAlias = list[tuple[str, Any]]
"""One frame's values as JSON takes them, each with the name of its channel."""

BACKLOG = 100_000
"""Of the values that wait for a frame, a channel keeps the newest so many."""

_log = logging.getLogger("raygrip")


class Channel(Generic[T]):
    """A stream of values that enter the app from outside, such as a robot's states.

    ```python
    force = app.world.resource(rg.recording.Channels).add("force", float)
    force.put(9.8)  # from any thread
    app.step()
    assert force.latest == 9.8
    ```

    Channels are recorded with the input. During a replay, `put` is ignored, and each recorded value arrives
    in the same frame as it did originally.
    """

    def __init__(self, name: str, kind: type[T]) -> None:
        self.name = name
        self.arrived: tuple[T, ...] = ()
        """The values that arrived since the previous frame, oldest first."""
        self.latest: T | None = None
        """The most recent value from this or an earlier frame, or `None` before the first."""
        self._kind, self._codec = kind, channel_codec(kind)
        self._waiting: deque[tuple[Any, T]] = deque(maxlen=BACKLOG)

    def put(self, value: T) -> None:
        """Send a value to the next frame. It is copied, and arrives exactly as a replay will give it."""
        try:
            plain = self._codec.encode(value) if self._codec.encode else value
            self._waiting.append((plain, self._codec.decode(plain)))
        except (TypeError, ValueError, AttributeError) as error:
            raise TypeError(f"{value!r} does not fit the channel {self.name!r}: {error}.") from None

    def __repr__(self) -> str:
        return f"<Channel {self.name!r}>"

    def _begin_frame(self, recorded: Traffic | None) -> Traffic:
        pairs = [self._waiting.popleft() for _ in range(len(self._waiting))]
        if recorded is not None:
            pairs = [(plain, self._read(plain)) for name, plain in recorded if name == self.name]
        self.arrived = tuple(value for _, value in pairs)
        if pairs:
            self.latest = self.arrived[-1]
        return [(self.name, plain) for plain, _ in pairs]

    def _read(self, plain: Any) -> T:
        try:
            value: T = self._codec.decode(plain)
        except (TypeError, ValueError, AttributeError) as error:
            raise RecordingError(
                f"The recorded values of the channel {self.name!r} do not fit its type: {error}. "
                "Give it the type that it was recorded with, or give new fields a default."
            ) from None
        return value


class Channels:
    """The resource that creates and holds an app's channels."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._channels: dict[str, Channel[Any]] = {}
        self._recorded: Callable[[], Traffic | None] | None = None
        self._traffic: Traffic = []
        self._unknown: set[str] = set()
        self._frame = 0

    def add(self, name: str, kind: type[T]) -> Channel[T]:
        """Create a channel for values of type `kind`, or return the existing one of that name.

        The type is a number, `bool`, `str`, `Vec3`, `Quat` or numpy array, or a dataclass, tuple, list or
        dict of those. Any part may be optional. The channel is recorded as the topic `/channels/NAME`.
        """
        check_thread(self._world)
        format.check_name(name, "A channel's")
        channel = self._channels.setdefault(name, Channel(name, kind))
        if channel._kind != kind:
            raise ValueError(f"There is a channel {name!r} already, of another type. Use another name.")
        return channel

    def _replay(self, recorded: Callable[[], Traffic | None]) -> None:
        self._recorded = recorded
        for channel in self._channels.values():
            channel.latest = None

    def _deliver(self, world: World) -> None:
        if not self._channels:
            return
        before, self._frame = self._frame, world.resource(Time).frame
        # An app that closes runs this once more, and nothing may arrive twice or unrecorded.
        recorded = [] if before == self._frame else self._recorded() if self._recorded else None
        for name, _ in recorded or ():
            if name not in self._channels and name not in self._unknown:
                self._unknown.add(name)
                hint = suggestion(name, self._channels)
                _log.warning("raygrip: the recording has a channel %r, which this app lacks.%s", name, hint)
        self._traffic = [pair for each in self._channels.values() for pair in each._begin_frame(recorded)]
