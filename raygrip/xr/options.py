"""What an app may ask of a headset."""

import math
from dataclasses import dataclass, fields

from raygrip._base import checks


@dataclass(frozen=True, slots=True, kw_only=True)
class HeadsetOptions:
    """For `App(headset=...)`. They are read as the headset opens, and other devices ignore them."""

    render_scale: float = 1.0
    """Multiplies the width and height that the runtime recommends, up to the most that it allows."""
    passthrough: bool = False
    """Show the room in place of the sky and floor, where the runtime offers a blend mode for that."""
    mirror: bool = True
    """Show the left eye in a window, which also takes the keyboard."""
    eye_gaze: bool = False
    """Fill `Input.gaze`, where the headset can. Runtimes may ask the user's permission."""
    tracking_hz: float = 90.0
    """Frames a second in the mode "tracking"."""
    timeout: float = 30.0
    """How long the modes "headset" and "tracking" wait for one to be connected. It may be infinite."""
    display_hz: float | None = None
    """Ask for the display rate that is nearest to this one. `Input.display_hz` tells what came of it."""
    depth: bool = True
    """Give the runtime the scene's depth, where it takes that, so that it can reproject late frames."""
    allow_headless: bool = True
    """Let the mode "tracking" use a session without OpenGL. Such a session never loses the focus."""

    def __setstate__(self, values: list[object]) -> None:
        """A pickle from before an option existed gets its default."""
        for index, option in enumerate(fields(self)):
            object.__setattr__(self, option.name, values[index] if index < len(values) else option.default)

    def __post_init__(self) -> None:
        limits = {"render_scale": (0.01, 4), "tracking_hz": (1, 10_000)}
        if self.display_hz is not None:
            limits["display_hz"] = 1, 1000
        if self.timeout != math.inf:
            checks.number(self.timeout, "timeout", 0)
        for name, (low, high) in limits.items():
            object.__setattr__(self, name, checks.number(getattr(self, name), name, low, high))
        for name in ("passthrough", "mirror", "eye_gaze", "depth", "allow_headless"):
            if not isinstance(getattr(self, name), bool):
                raise TypeError(f"{name} must be True or False, not {getattr(self, name)!r}.")
