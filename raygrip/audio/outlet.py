"""How a device takes the sound in place of the computer's own output, or learns what is played."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from .mixer import Mixer
from .playback import Playback


class SoundSink(Protocol):
    """It renders a mixer at the pace of real time, on a thread of its own."""

    failure: str | None
    """While it is set, the frames move the mixer on instead."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Outlet:
    """The resource that such a device inserts as it opens. It is removed when the app closes."""

    open: Callable[[Mixer], SoundSink]
    """It is called in the frame of the first sound."""


@dataclass(frozen=True)
class PlayLog:
    """While a world has this resource, each new `Playback` is added to its list."""

    playbacks: list[Playback]
