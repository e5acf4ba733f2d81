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
"""The schedule that runs each time the app has opened its device, before the first frame."""
Draw: Final = LifeSchedule.Draw
Close: Final = LifeSchedule.Close
"""The schedule that runs when the app closes, even after an exception or Ctrl-C."""
Closed: Final = LifeSchedule.Closed


@dataclass(frozen=True)
class Running:
    """The resource that says how the app is being run. It exists from `Open` to the end of `Close`."""

    live: bool
    """Whether a person is using the app. It is false in the mode "headless" and under the test `Driver`."""
    replaying: bool
    """Whether the app was opened to replay a recording."""
