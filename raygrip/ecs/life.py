"""The schedules around an app's frames, and what a plugin can know of the run."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Final


class LifeSchedule(Enum):
    Open = "after the device opens, before its first frame, and again at each reopening"
    Draw = "after each frame and the body of a program's own loop"
    Close = "as the app closes, while its device is still open"
    Closed = "after the device has closed, and at every later call of close"

    __hash__ = object.__hash__  # Enum's own is written in Python

    def __repr__(self) -> str:
        return self.name


Open: Final = LifeSchedule.Open
Draw: Final = LifeSchedule.Draw
Close: Final = LifeSchedule.Close
Closed: Final = LifeSchedule.Closed


@dataclass(frozen=True)
class Running:
    """The resource that says how an app is being run. It exists from `Open` to the end of `Close`."""

    live: bool
    """Whether a person is watching. It is false in the mode "headless" and under the Driver."""
    replaying: bool
    """Whether the app was opened on a recording."""
