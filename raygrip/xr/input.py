"""Everything that comes in from a device in one frame, as immutable data in tracking space."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats

Side: TypeAlias = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")


@dataclass(frozen=True, slots=True)
class Pose:
    """A position and rotation. They mean nothing unless it is `valid`."""

    position: Vec3 = Vec3()
    rotation: Quat = Quat()
    valid: bool = False
    tracked: bool = False
    """False where the pose is valid but only an estimate."""


@dataclass(frozen=True, slots=True)
class ButtonState:
    value: float = 0.0
    """From 0 to 1."""
    held: bool = False
    pressed: bool = False
    """It became held in this frame."""
    released: bool = False
    """It stopped being held in this frame."""
    cancelled: bool = False
    """That release was not the user's: focus or the controller was lost."""


@dataclass(frozen=True, slots=True)
class Hand:
    aim: Pose = Pose()
    """Its -Z is where the hand points."""
    grip: Pose = Pose()
    """In the middle of the fist, with -Z running through it towards the thumb."""
    trigger: ButtonState = ButtonState()
    squeeze: ButtonState = ButtonState()
    stick: tuple[float, float] = (0.0, 0.0)
    """To the right and forwards, each from -1 to 1."""
    joints: Floats | None = field(default=None, compare=False)
    """A bare hand's 26 joints in OpenXR's order, as read-only rows of position, rotation and radius."""


@dataclass(frozen=True, slots=True)
class Mouse:
    """The simulator's mouse, which is a ray from the eye like any other."""

    aim: Pose = Pose()
    left: ButtonState = ButtonState()
    right: ButtonState = ButtonState()
    wheel: tuple[float, float] = (0.0, 0.0)
    """Notches in this frame, to the right and upwards."""
    pixel_deg: float = 0.05
    """The angle that one pixel spans."""


@dataclass(frozen=True, slots=True)
class Keystroke:
    """Text that was typed, or a key that edits."""

    key: str = ""
    """Empty for plain text. Else a name such as "enter", "left" or "copy". A "paste" has its text."""
    text: str = ""
    shift: bool = False
    control: bool = False


@dataclass(frozen=True, slots=True)
class Input:
    """One frame's input, and the resource that holds the latest. It is safe to hand to another thread."""

    time_ns: int = 0
    """When the frame will be shown, counted from the opening of the device."""
    focused: bool = False
    """False while the runtime keeps input for itself, as when its own menu is open."""
    head: Pose = Pose()
    left: Hand = Hand()
    right: Hand = Hand()
    mouse: Mouse = Mouse()
    typed: tuple[Keystroke, ...] = ()
    """What came from the keyboard of the simulator's or the mirror's window."""

    @property
    def time(self) -> float:
        return self.time_ns / 1e9

    def hand(self, side: Side) -> Hand:
        return {"left": self.left, "right": self.right}[side]
