"""Everything that comes in from a device in one frame, as immutable data in tracking space."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from raygrip._base.checks import one_of, suggestion
from raygrip._base.frozen import quick
from raygrip.ecs import MissingError
from raygrip.scene import Quat, Vec3
from raygrip.scene.columns import Floats

Side: TypeAlias = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
BUTTONS = ("trigger", "squeeze", "primary", "secondary", "menu", "stick_click", "trackpad_click")
_LIMBS = ("foot", "ankle", "knee", "wrist", "elbow", "shoulder")
TRACKER_ROLES = (
    *("waist", "chest", "camera", "keyboard", "handheld_object"),
    *(f"{side}_{limb}" for limb in _LIMBS for side in SIDES),
)


@quick
@dataclass(frozen=True)
class Pose:
    """A position and rotation. They mean nothing unless it is `valid`."""

    position: Vec3 = Vec3()
    rotation: Quat = Quat()
    valid: bool = False
    tracked: bool = False
    """False where the pose is valid but only an estimate."""
    velocity: Vec3 | None = None
    """In metres a second, as the runtime measures it. None where it does not, or across a jump."""
    angular_velocity: Vec3 | None = None
    """In radians a second, about the axes of tracking space."""

    @property
    def matrix(self) -> Floats:
        """A new 4x4 matrix that takes column vectors from the pose's own frame to the one it is in."""
        axes = (self.rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
        return np.array([*((*axis, 0) for axis in axes), (*self.position, 1)], np.float64).T

    def to_z_up(self) -> Pose:
        """The pose with +X forward, +Y left and +Z up, as in ROS. Its own axes are renamed likewise."""
        x, y, z, w = self.rotation
        velocity, spin = (None if v is None else _z_up(v) for v in (self.velocity, self.angular_velocity))
        return Pose(_z_up(self.position), Quat(-z, -x, y, w), self.valid, self.tracked, velocity, spin)


def _z_up(vector: Vec3) -> Vec3:
    return Vec3(-vector.z, -vector.x, vector.y)


class Trackers(Mapping[str, Pose]):
    """The poses of trackers by name, as an immutable mapping.

    ```python
    waist = app.input.trackers["waist"]
    if waist.tracked:
        print(waist.position)
    ```

    A standard role such as "waist" may always be looked up, and is not `valid` while no tracker has it.
    """

    __slots__ = ("_poses",)

    def __init__(self, poses: Mapping[str, Pose] | None = None) -> None:
        self._poses = dict(poses or ())

    def __getitem__(self, name: str) -> Pose:
        if name in self._poses:
            return self._poses[name]
        if name in TRACKER_ROLES:
            return Pose()
        hint = suggestion(name, [*self._poses, *TRACKER_ROLES])
        raise MissingError(
            f"There is no tracker {name!r}.{hint} Those seen so far are {list(self._poses)}. "
            "To use one before it is seen, name it in HeadsetOptions(trackers=...)."
        )

    def get(self, name: str, default: Any = None) -> Any:
        """The pose, or `default` if that tracker has not been seen."""
        return self._poses.get(name, default)

    def __contains__(self, name: object) -> bool:
        return name in self._poses

    def __iter__(self) -> Iterator[str]:
        return iter(self._poses)

    def __len__(self) -> int:
        return len(self._poses)

    def __hash__(self) -> int:
        return hash(frozenset(self._poses.items()))

    def __repr__(self) -> str:
        return f"Trackers({self._poses})"


NO_TRACKERS = Trackers()


@quick
@dataclass(frozen=True)
class ButtonState:
    """A button or trigger in one frame."""

    value: float = 0.0
    """From 0 to 1."""
    held: bool = False
    pressed: bool = False
    """It became held in this frame."""
    released: bool = False
    """It stopped being held in this frame."""
    cancelled: bool = False
    """That release was not the user's: focus or the controller was lost."""


@quick
@dataclass(frozen=True)
class Hand:
    """One controller or bare hand in one frame."""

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
    profile: str = ""
    """What the runtime says the hand holds, such as "oculus/touch_controller". Empty for nothing."""
    primary: ButtonState = ButtonState()
    """A or X."""
    secondary: ButtonState = ButtonState()
    """B or Y."""
    menu: ButtonState = ButtonState()
    stick_click: ButtonState = ButtonState()
    trackpad: tuple[float, float] = (0.0, 0.0)
    """Like `stick`, which it also drives on a controller that has no stick."""
    trackpad_click: ButtonState = ButtonState()
    stick_up: ButtonState = ButtonState()
    """The stick as four buttons, which are held from `Feel.stick_on` down to `Feel.stick_off`."""
    stick_down: ButtonState = ButtonState()
    stick_left: ButtonState = ButtonState()
    stick_right: ButtonState = ButtonState()


@quick
@dataclass(frozen=True)
class Mouse:
    """The mouse of the simulator or of the mirror window, which is a ray from the eye like any other."""

    aim: Pose = Pose()
    left: ButtonState = ButtonState()
    right: ButtonState = ButtonState()
    wheel: tuple[float, float] = (0.0, 0.0)
    """Notches in this frame, to the right and upwards."""
    pixel_deg: float = 0.05
    """The angle that one pixel spans."""
    window_aspect: float = 16 / 9
    """The width of its window over the height."""
    desktop_only: bool = False
    """True beside a headset, where it works only the panels that the headset does not show."""


@dataclass(frozen=True, slots=True)
class Keystroke:
    """Text that was typed, or a key that edits."""

    key: str = ""
    """Empty for plain text. Else a name such as "enter", "left" or "copy". A "paste" has its text."""
    text: str = ""
    shift: bool = False
    control: bool = False


@quick
@dataclass(frozen=True)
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
    recentered: bool = False
    """Tracking space moved between the last frame and this one, so that poses jump without any motion."""
    present: bool = True
    """False while the headset is known not to be worn."""
    connected: bool = True
    """False from the loss of the headset or its runtime until it is back."""
    gaze: Pose = Pose()
    """Its -Z is where the eyes look, if `HeadsetOptions.eye_gaze` asks for that."""
    host_time_ns: int = field(default=0, compare=False)
    """`time_ns` on the clock of `time.perf_counter_ns`, for matching it with other sensors."""
    gaze_host_time_ns: int = field(default=0, compare=False)
    """When the eyes were where `gaze` says, on the clock of `host_time_ns`. 0 if that is not known."""
    display_hz: float = 0.0
    """How many pictures a second the display shows. 0 where that is not known."""
    missed_frames: int = 0
    """How many frames were due since the last one and did not come, as when the app was too slow."""
    trackers: Trackers = NO_TRACKERS
    """Further tracked things, by name. One that is lost or switched off stays, and is not `valid`."""
    recenter_offset: Pose = Pose()
    """If `recentered`, where the new tracking space lies in the old one. Not `valid` if that is unknown."""
    displayed: bool = True
    """False if the headset will not show this frame, as when the runtime asks for no picture."""

    @property
    def time(self) -> float:
        """`time_ns` in seconds."""
        return self.time_ns / 1e9

    def hand(self, side: Side) -> Hand:
        """`left` or `right`, by name."""
        if side == "left":
            return self.left
        if side != "right":
            one_of(side, SIDES, "side")
        return self.right
