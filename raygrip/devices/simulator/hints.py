"""What the simulator tells its user. It only says what; the panels are made elsewhere."""

from dataclasses import dataclass
from typing import TypeAlias

Controls: TypeAlias = tuple[tuple[str, str], ...]

RAY_CONTROLS = (
    ("Left click", "press"),
    ("Right drag", "grab"),
    ("Wheel", "scroll, push"),
    ("1 2 3", "hands"),
)
HAND_CONTROLS = (
    ("Mouse, wheel", "move"),
    ("Hold R", "turn"),
    ("Hold M", "mirror"),
    ("Left click, T", "trigger"),
    ("Right click, G", "squeeze"),
    ("I J K L", "stick"),
    ("Z X C V B", "buttons"),
    ("H", "bare"),
    ("1 2 3 0", "left, right, both, ray"),
)
OTHER_CONTROLS = (
    ("W A S D  Q E", "walk"),
    ("Arrows, middle drag", "look"),
    ("F2", "stereo"),
    ("F3", "times"),
    ("F4", "tracking"),
    ("F5", "focus"),
    ("F1", "hide"),
)


@dataclass
class Hints:
    """A resource while the simulator, or a page that may become one, is open."""

    controls: Controls = ()
    """Keys and what they do."""
    frame_times: bool = False
    steerable: bool = True
    """False where the window only shows a replay, so that its controls do nothing."""
