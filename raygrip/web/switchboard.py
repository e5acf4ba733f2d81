"""Takes each frame's input from a headset or from mouse and keys, whichever the acting page has."""

from __future__ import annotations

from raygrip.devices.simulator.user import SimulatedUser
from raygrip.feel import Feel
from raygrip.xr import Input

from .desk.inbox import DeskInbox
from .inbox import Inbox
from .server.messages import DeskFrame, PageInput


class Switchboard:
    """It is used like an `Inbox`."""

    def __init__(self) -> None:
        self.desk, self._headset = DeskInbox(), Inbox()
        self._current: DeskInbox | Inbox = self._headset
        self._wanted: DeskInbox | Inbox = self._headset

    @property
    def simulated(self) -> SimulatedUser | None:
        """The simulator's user, while it is the one who acts."""
        return self.desk.user if self._current is self.desk else None

    @property
    def lead(self) -> float:
        return self._current.lead

    def add(self, sent: PageInput, read_at: float) -> None:
        if isinstance(sent, DeskFrame):
            self._wanted = self.desk
            self.desk.add(sent, read_at)
        else:
            self._wanted = self._headset
            self._headset.add(sent, read_at)

    def clear(self) -> None:
        self._wanted = self._headset
        self._headset.clear()
        self.desk.clear()

    def wait(self, seconds: float) -> None:
        self._current.wait(seconds)

    def take(self, now: float, feel: Feel) -> Input:
        source, self._current = self._current, self._wanted
        if source is not self._current:
            source.clear()  # its last frame cancels whatever it held
        given = source.take(now, feel)
        if self._current is not self.desk:
            self.desk.user.hints.controls, self.desk.user.hints.frame_times = (), False
        return given
