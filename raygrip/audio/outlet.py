"""How a device takes the sound for itself, in place of the computer's own output."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from .mixer import Mixer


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
