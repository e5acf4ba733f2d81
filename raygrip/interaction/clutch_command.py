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
    """A clutch's goal in one frame, in the space of its entity's parent. Any thread may read it."""

    position: Vec3 = Vec3()
    rotation: Quat = Quat()
    gripper: float = 0.0
    """From 0 for open to 1 for closed."""
    time_ns: int = 0
    """When it was made, on the clock of `time.perf_counter_ns`."""
    engaged: bool = False
    """Whether the hand was steering then. Ask `live` before you move a robot."""

    @property
    def live(self) -> bool:
        """Whether a robot should follow it: the clutch was engaged, less than 0.25 s ago."""
        return self.engaged and time.perf_counter_ns() - self.time_ns < LONGEST_FRAME * 1e9


@dataclass(frozen=True)
class ClutchReleased(EntityEvent):
    """The entity's clutch let go although the user had not."""

    reason: Reason
