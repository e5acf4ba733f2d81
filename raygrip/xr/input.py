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
    """The position and rotation of a tracked device. Check `valid` before you use them."""

    position: Vec3 = Vec3()
    """The position in metres."""
    rotation: Quat = Quat()
    valid: bool = False
    """Whether the position and rotation can be used."""
    tracked: bool = False
    """Whether the pose was measured. A pose that is valid but not tracked is only an estimate."""
    velocity: Vec3 | None = None
    """The velocity in metres per second. It is `None` if the runtime gives none, or the pose jumped."""
    angular_velocity: Vec3 | None = None
    """The angular velocity in radians per second, about the axes of tracking space, or `None`."""

    @property
    def matrix(self) -> Floats:
        """The pose as a new 4x4 matrix, which converts column vectors from local to parent coordinates."""
        axes = (self.rotation * axis for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
        return np.array([*((*axis, 0) for axis in axes), (*self.position, 1)], np.float64).T

    def to_z_up(self) -> Pose:
        """Return the pose in ROS's axes: +X forward, +Y left and +Z up. Its local axes are converted too."""
        x, y, z, w = self.rotation
        velocity, spin = (None if v is None else _z_up(v) for v in (self.velocity, self.angular_velocity))
        return Pose(_z_up(self.position), Quat(-z, -x, y, w), self.valid, self.tracked, velocity, spin)


def _z_up(vector: Vec3) -> Vec3:
    return Vec3(-vector.z, -vector.x, vector.y)


@dataclass(init=False, repr=False, eq=False)  # so that `asdict` of an `Input` is plain data, as for JSON
class Trackers(Mapping[str, Pose]):
    """An immutable mapping from the names of trackers to their poses.

    ```python
    waist = app.input.trackers["waist"]
    if waist.tracked:
        print(waist.position)
    ```

    You can always look up a standard role such as "waist". Its pose is not `valid` while no tracker has that
    role.
    """

    __slots__ = ("_poses",)
    _poses: dict[str, Pose]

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
        """Return the tracker's pose, or `default` if that tracker has not been seen."""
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
    """The state of a button or trigger in one frame."""

    value: float = 0.0
    """How far the button is pressed, from 0 to 1."""
    held: bool = False
    """Whether the button is down."""
    pressed: bool = False
    """Whether the button went down in this frame."""
    released: bool = False
    """Whether the button came up in this frame."""
    cancelled: bool = False
    """Whether that release came from losing the focus or the controller, and not from the user."""


@quick
@dataclass(frozen=True)
class Hand:
    """The poses and buttons of one controller or bare hand in one frame."""

    aim: Pose = Pose()
    """The pointing pose. Its -Z axis is the direction of the hand's ray."""
    grip: Pose = Pose()
    """The pose at the middle of the fist. Its -Z axis runs through the fist towards the thumb."""
    trigger: ButtonState = ButtonState()
    """The trigger under the index finger, or a bare hand's pinch."""
    squeeze: ButtonState = ButtonState()
    """The grip button, or a bare hand's fist."""
    stick: tuple[float, float] = (0.0, 0.0)
    """The thumbstick's position as (right, forward), each from -1 to 1."""
    joints: Floats | None = field(default=None, compare=False)
    """A bare hand's 26 joints in OpenXR's order, or `None`.

    Each read-only row holds a position, an xyzw quaternion and a radius.
    """
    profile: str = ""
    """The kind of controller, such as "oculus/touch_controller". It is empty if there is none."""
    primary: ButtonState = ButtonState()
    """The A or X button."""
    secondary: ButtonState = ButtonState()
    """The B or Y button."""
    menu: ButtonState = ButtonState()
    stick_click: ButtonState = ButtonState()
    trackpad: tuple[float, float] = (0.0, 0.0)
    """The thumb's position on the trackpad. A controller without a stick also reports this as `stick`."""
    trackpad_click: ButtonState = ButtonState()
    stick_up: ButtonState = ButtonState()
    """The stick pushed forward, as a button.

    Each direction is pressed at `Feel.stick_on` and released at `Feel.stick_off`.
    """
    stick_down: ButtonState = ButtonState()
    stick_left: ButtonState = ButtonState()
    stick_right: ButtonState = ButtonState()


@quick
@dataclass(frozen=True)
class Mouse:
    """The mouse in the simulator or the mirror window. It acts as a ray from the eye through the cursor."""

    aim: Pose = Pose()
    left: ButtonState = ButtonState()
    right: ButtonState = ButtonState()
    wheel: tuple[float, float] = (0.0, 0.0)
    """The notches that the wheel turned in this frame, as (right, up)."""
    pixel_deg: float = 0.05
    """The angle that one pixel covers, in degrees."""
    window_aspect: float = 16 / 9
    """The window's width divided by its height."""
    desktop_only: bool = False
    """True in the mirror window, where the mouse reaches only panels that the headset does not show."""


@dataclass(frozen=True, slots=True)
class Keystroke:
    """Typed text, or one press of an editing key."""

    key: str = ""
    """The name of the key, or an empty string for plain text.

    The keys are "backspace", "delete", "enter", "escape", "tab", "left", "right", "up", "down", "home", "end"
    and "f12". The shortcuts are "select_all", "copy", "cut", "paste", "undo" and "redo".
    """
    text: str = ""
    """The text that was typed or pasted."""
    shift: bool = False
    control: bool = False


@quick
@dataclass(frozen=True)
class Input:
    """All the input of one frame. It is immutable, so you can hand it to another thread.

    ```python
    hand = app.step().input.right
    if hand.grip.valid and hand.trigger.held:
        print(hand.grip.position)
    ```

    `app.input` and the resource `Input` hold the latest one. Poses are in tracking space, which means
    relative to `app.origin.entity`.
    """

    time_ns: int = 0
    """The time at which the frame will be displayed, in nanoseconds since the device opened."""
    focused: bool = False
    """Whether the app is getting input. It is false while the runtime's own menu is open, for example."""
    head: Pose = Pose()
    left: Hand = Hand()
    right: Hand = Hand()
    mouse: Mouse = Mouse()
    typed: tuple[Keystroke, ...] = ()
    """The keystrokes of this frame, from the simulator or the mirror window."""
    recentered: bool = False
    """Whether tracking space moved since the previous frame, which makes poses jump."""
    present: bool = True
    """Whether the headset is being worn. It stays true if the runtime cannot tell."""
    connected: bool = True
    """Whether the headset and its runtime are connected."""
    gaze: Pose = Pose()
    """The pose whose -Z axis is where the eyes look. It needs `HeadsetOptions.eye_gaze`."""
    host_time_ns: int = field(default=0, compare=False)
    """The same moment as `time_ns` on the clock of `time.perf_counter_ns`, to match with other sensors."""
    gaze_host_time_ns: int = field(default=0, compare=False)
    """When `gaze` was sampled, on the clock of `time.perf_counter_ns`, or 0 if that is unknown."""
    display_hz: float = 0.0
    """The display's refresh rate, or 0 if it is unknown."""
    missed_frames: int = 0
    """How many display frames were missed since the previous frame, as when the app was too slow."""
    trackers: Trackers = NO_TRACKERS
    """The poses of trackers by name. A tracker that is lost or switched off stays, and is not `valid`."""
    recenter_offset: Pose = Pose()
    """The pose of the new tracking space in the old one, if `recentered`. It is not `valid` if unknown."""
    displayed: bool = True
    """Whether the headset will show this frame. It is false when the runtime asks for no image."""

    @property
    def time(self) -> float:
        """The value of `time_ns` in seconds."""
        return self.time_ns / 1e9

    def hand(self, side: Side) -> Hand:
        """Return the "left" or "right" hand."""
        if side == "left":
            return self.left
        if side != "right":
            one_of(side, SIDES, "side")
        return self.right
