"""What became of the headset. They are derived from `Input`, so every device and recording gives them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from raygrip.ecs import Event

from .input import SIDES, Input, Pose, Side


@dataclass(frozen=True, slots=True)
class ConnectionChanged(Event):
    """The event for when the connection to the headset or its runtime is lost or restored."""

    connected: bool


@dataclass(frozen=True, slots=True)
class FocusChanged(Event):
    """The event for when the app loses or regains input, as when the runtime's menu opens or closes."""

    focused: bool


@dataclass(frozen=True, slots=True)
class PresenceChanged(Event):
    """The event for when the headset is put on or taken off."""

    present: bool


@dataclass(frozen=True, slots=True)
class ProfileChanged(Event):
    """The event for when a hand changes to another kind of controller, or to none."""

    side: Side
    profile: str


@dataclass(frozen=True, slots=True)
class Recentered(Event):
    """The event for when tracking space moves. Earlier poses cannot be compared with later ones."""

    offset: Pose | None = field(default=None, compare=False)
    """The pose of the new space in the old one, or `None` if it is unknown.

    Its `matrix` converts new coordinates to old ones.
    """

    def __setstate__(self, state: list[Pose | None]) -> None:
        object.__setattr__(self, "offset", state[0] if state else None)  # the first release stored none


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
