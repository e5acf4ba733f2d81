"""A scripted visit to the demo, for machines without a display."""

from collections.abc import Iterator

import raygrip as rg
from raygrip.testing import Driver, VirtualHand


def tour(user: Driver) -> Iterator[None]:
    """Sets the hands for one frame after another. The caller steps."""
    user.head.rotation = rg.Quat.from_euler(pitch_deg=-9)
    user.left.position, user.right.position = (-0.15, 1.35, -0.43), (0.22, 1.36, -0.45)
    user.right.point_at(user.find("cube"))
    for button in ("Stack", "Reset"):
        user.left.point_at(user.find(button))
        yield from _hold(user.left, trigger=0.0, frames=10)
        yield from _hold(user.left, trigger=1.0, frames=4)
        yield from _hold(user.left, trigger=0.0, frames=4)
    user.right.squeeze = 1.0
    yield
    start = user.right.rotation
    lifted = rg.Quat.from_euler(yaw_deg=-11, pitch_deg=6, roll_deg=-25)
    for frame in range(1, 46):
        user.right.rotation = start.slerp(lifted, frame / 45)
        yield


def _hold(hand: VirtualHand, trigger: float, frames: int) -> Iterator[None]:
    hand.trigger = trigger
    for _ in range(frames):
        yield
