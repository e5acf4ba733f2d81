"""What became of the headset. They are derived from `Input`, so every device and recording gives them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from raygrip.ecs import Event

from .input import SIDES, Input, Pose, Side


@dataclass(frozen=True, slots=True)
class ConnectionChanged(Event):
    """The headset or its runtime was lost, or is back."""

    connected: bool


@dataclass(frozen=True, slots=True)
class FocusChanged(Event):
    """The app began or ceased to get the hands' input."""

    focused: bool


@dataclass(frozen=True, slots=True)
class PresenceChanged(Event):
    """The headset was put on or taken off."""

    present: bool


@dataclass(frozen=True, slots=True)
class ProfileChanged(Event):
    """A hand has another kind of controller, or none."""

    side: Side
    profile: str


@dataclass(frozen=True, slots=True)
class Recentered(Event):
    """Tracking space moved. Poses from before this frame cannot be compared with those from now on."""

    offset: Pose | None = field(default=None, compare=False)
    """Where the new space lies in the old one, if that is known. Its `matrix` takes new points to old."""


def changes(before: Input, now: Input) -> Iterator[Event]:
    if now.connected != before.connected:
        yield ConnectionChanged(now.connected)
    if now.present != before.present:
        yield PresenceChanged(now.present)
    if now.focused != before.focused:
        yield FocusChanged(now.focused)
    for side in SIDES:
        if now.hand(side).profile != before.hand(side).profile:
            yield ProfileChanged(side, now.hand(side).profile)
    if now.recentered:
        yield Recentered(now.recenter_offset if now.recenter_offset.valid else None)
