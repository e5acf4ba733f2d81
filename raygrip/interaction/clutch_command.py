"""What a clutch tells the rest of a program."""

import time
from dataclasses import dataclass
from typing import Literal

from raygrip.ecs import EntityEvent
from raygrip.scene import Quat, Vec3

Reason = Literal["tracking", "focus", "presence", "recenter", "stall", "jump", "disabled", "program"]

LONGEST_FRAME = 0.25


@dataclass(frozen=True, slots=True)
class ClutchCommand:
    """An immutable snapshot of a clutch's goal, in the space of its entity's parent."""

    position: Vec3 = Vec3()
    rotation: Quat = Quat()
    gripper: float = 0.0
    """The gripper's goal, from 0 for open to 1 for closed."""
    time_ns: int = 0
    """When the command was made, on the clock of `time.perf_counter_ns`."""
    engaged: bool = False
    """Whether the clutch was engaged at that time. To decide whether to move a robot, use `live`."""
    replayed: bool = False
    """Whether the app was opened to replay a recording."""

    @property
    def live(self) -> bool:
        """Whether a real robot should follow it: it is `engaged`, not `replayed`, and under 0.25 s old."""
        is_fresh = time.perf_counter_ns() - self.time_ns < LONGEST_FRAME * 1e9
        return self.engaged and is_fresh and not self.replayed


@dataclass(frozen=True)
class ClutchReleased(EntityEvent):
    """The event for when a clutch releases although the user is still holding its button."""

    reason: Reason
    """One of "tracking", "focus", "presence", "recenter", "stall", "jump", "disabled" and "program"."""
