"""The simulator's user, in any window: keys move the head, and the mouse is a ray or moves the hands."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3
from raygrip.xr.buttons import ButtonTracker
from raygrip.xr.device import EYE_HEIGHT
from raygrip.xr.input import SIDES, Input, Keystroke, Mouse, Pose, Side
from raygrip.xr.window import aim_through, pixel_deg

from ..display import DESKTOP_SIZE, EYE_DISTANCE, EYES, WINDOW, Size
from .hands import SimulatedHands
from .hints import HAND_CONTROLS, OTHER_CONTROLS, RAY_CONTROLS, Controls, Hints

WALK_SPEED = 1.4
TURN_SPEED_DEG = 90.0
LONGEST_STEP = 0.25
LEFT, RIGHT, MIDDLE = range(3)
"""The mouse's buttons, as glfw numbers them."""
KEYS = (*"0123ABCDEGHIJKLMQRSTVWXZ", "F1", "F2", "F3", "F4", "F5", "LEFT", "RIGHT", "UP", "DOWN", "SHIFT")
"""Letters are where a US keyboard has them."""

_CHOICES: dict[str, tuple[Side, ...]] = {"0": (), "1": ("left",), "2": ("right",), "3": SIDES}


@dataclass(slots=True)
class WindowEvents:
    """What a window's mouse and keys did since the last frame. Lengths are in the cursor's units."""

    size: Size
    cursor: tuple[float, float] | None = None
    buttons: Set[int] = frozenset()
    cancelled: bool = False
    """Whatever was held ends, and does not click."""
    wheel: tuple[float, float] = (0.0, 0.0)
    middle_drag: tuple[float, float] = (0.0, 0.0)
    tapped: Sequence[str] = ()
    """The keys that went down, also those that are up again."""
    held: Set[str] = frozenset()
    typed: tuple[Keystroke, ...] = ()


class SimulatedUser:
    def __init__(self) -> None:
        self.hints = Hints()
        self.head = Pose(Vec3(0, EYE_HEIGHT, 0), valid=True, tracked=True)
        self.wants_text = self.stereo = False
        self._size = DESKTOP_SIZE
        self._hands = SimulatedHands()
        self._yaw_deg = self._pitch_deg = 0.0
        self._cursor: tuple[float, float] | None = None
        self._shows_help = self._focused = self._mouse_tracked = True
        self._left, self._right = ButtonTracker(), ButtonTracker()
        for button in (self._left, self._right):
            button.update(0, Feel())  # the first click may come before the first frame

    @property
    def viewers(self) -> tuple[int, ...]:
        """Those of each picture."""
        return EYES if self.stereo else (WINDOW,)

    def eyes(self, head: Pose) -> list[Pose]:
        """Where each picture is seen from."""
        offsets = (-EYE_DISTANCE / 2, EYE_DISTANCE / 2) if self.stereo else (0.0,)
        return [Pose(head.position + head.rotation * (x, 0, 0), head.rotation, True, True) for x in offsets]

    def eye_size(self, whole: Size) -> Size:
        return (-(-whole[0] // 2), whole[1]) if self.stereo else whole

    def read(self, events: WindowEvents, seconds: float, feel: Feel) -> Input:
        """The input of a frame that lasted so long. It has no times yet."""
        self._size = events.size
        keys = self._take_keys(events)
        self._move_head(keys, events.middle_drag, min(seconds, LONGEST_STEP))
        self._move_hands(events, keys)
        self.hints.controls = self._controls()

        head = self.head if self._focused and not events.cancelled else None
        clicked = {name for name, code in (("trigger", LEFT), ("squeeze", RIGHT)) if code in events.buttons}
        left, right = (self._hands.read(side, head, clicked, keys, feel) for side in SIDES)
        sideways = "SHIFT" in keys  # few mice have a sideways wheel
        mouse = self._read_mouse(events, (sum(events.wheel), 0.0) if sideways else events.wheel, feel)
        return Input(0, self._focused, self.head, left, right, mouse, events.typed if self._focused else ())

    @property
    def _pixel_deg(self) -> float:
        """The angle of one unit of the cursor."""
        return pixel_deg(self.eye_size(self._size))

    def _take_keys(self, events: WindowEvents) -> set[str]:
        """Act on taps, and return the keys that count as down. A quick tap does, for one frame."""
        for key in events.tapped:
            self._shows_help ^= key == "F1"
            self.stereo ^= key == "F2"
            self.hints.frame_times ^= key == "F3"
            self._focused ^= key == "F5"
            if key == "F4":
                self._hands.toggle_tracking()
                self._mouse_tracked ^= not self._hands.chosen
            elif self.wants_text:
                continue
            elif key in _CHOICES:
                self._hands.choose(_CHOICES[key])
                self._cursor = None  # what the mouse did before that was not meant for these hands
            else:
                self._hands.tap(key)
        return set() if self.wants_text else {*events.tapped, *events.held}

    def _controls(self) -> Controls:
        """What is wrong on purpose is shown even with the help hidden, or it would look like a fault."""
        tracked = self._hands.tracked if self._hands.chosen else self._mouse_tracked
        faults = {("F4", "TRACKING IS LOST"): not tracked, ("F5", "FOCUS IS LOST"): not self._focused}
        usual = (HAND_CONTROLS if self._hands.chosen else RAY_CONTROLS) + OTHER_CONTROLS
        return (*(fault for fault, is_on in faults.items() if is_on), *(usual if self._shows_help else ()))

    def _move_head(self, keys: Set[str], drag: tuple[float, float], seconds: float) -> None:
        def axis(negative: str, positive: str) -> int:
            return (positive in keys) - (negative in keys)

        x, y = (pixels * self._pixel_deg for pixels in drag)
        self._yaw_deg += axis("RIGHT", "LEFT") * TURN_SPEED_DEG * seconds - x
        self._pitch_deg += axis("DOWN", "UP") * TURN_SPEED_DEG * seconds - y
        self._pitch_deg = max(-89.0, min(89.0, self._pitch_deg))
        position, step = self.head.position, Vec3(axis("A", "D"), axis("Q", "E"), axis("W", "S"))
        if step.length:
            speed = WALK_SPEED * (3 if "SHIFT" in keys else 1)
            position += Quat.from_euler(yaw_deg=self._yaw_deg) * step.normalized() * (speed * seconds)
        self.head = Pose(
            position, Quat.from_euler(yaw_deg=self._yaw_deg, pitch_deg=self._pitch_deg), True, True
        )

    def _move_hands(self, events: WindowEvents, keys: Set[str]) -> None:
        before, self._cursor = self._cursor, events.cursor
        right = down = 0.0
        if before and events.cursor and MIDDLE not in events.buttons:
            right, down = (
                (new - old) * self._pixel_deg for new, old in zip(events.cursor, before, strict=True)
            )
        self._hands.move(right, down, events.wheel[1], keys)

    def _read_mouse(self, events: WindowEvents, wheel: tuple[float, float], feel: Feel) -> Mouse:
        is_ray, aspect = self._focused and not self._hands.chosen, self._size[0] / self._size[1]
        left, right = (
            button.update(float(code in events.buttons) if is_ray and not events.cancelled else None, feel)
            for button, code in ((self._left, LEFT), (self._right, RIGHT))
        )
        if not (is_ray and self._mouse_tracked and events.cursor):
            return Mouse(Pose(), left, right, window_aspect=aspect)
        return Mouse(self._aim(events.cursor), left, right, wheel, self._pixel_deg, aspect)

    def _aim(self, cursor: tuple[float, float]) -> Pose:
        """The ray through the cursor, from the eye whose picture it is in."""
        size = self.eye_size(self._size)
        index = int(self.stereo and cursor[0] >= size[0])
        return aim_through(self.eyes(self.head)[index], (cursor[0] - index * size[0], cursor[1]), size)
