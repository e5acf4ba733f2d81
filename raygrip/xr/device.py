"""The contract between an app and whatever gives it input: a headset, a simulator, or a tracker of yours."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from raygrip.ecs import World
from raygrip.feel import Feel

from .haptics import Haptics, Pulse
from .input import Input
from .keyboard import Keyboard

EYE_HEIGHT = 1.6


class DeviceError(RuntimeError):
    """Raised when a headset, window or OpenGL context cannot be used. The message says what to do."""


class NoHeadsetError(DeviceError):
    """Raised when no headset can be used."""


class NoDisplayError(DeviceError):
    """Raised when no window can be opened."""


class NoGraphicsError(DeviceError):
    """Raised when OpenGL 3.3 is not available."""


@dataclass(frozen=True, slots=True)
class Output:
    """What the app sends to its device at the end of each frame."""

    pulses: tuple[Pulse, ...] = ()
    """The vibrations to start now, with at most one for each hand."""
    wants_text: bool = False
    """Whether the app is taking typed text. If so, the device should not use keys as its own controls."""


class Device(ABC):
    """The base class for a source of input. Subclass it, implement `poll`, and pass it as `App(device=...)`.

    ```py
    class StillHead(rg.xr.Device):
        def open(self, world):
            self.start_ns = time.perf_counter_ns()

        def poll(self, feel):
            time.sleep(1 / 90)
            head = rg.xr.Pose(rg.Vec3(0, 1.6, 0), valid=True, tracked=True)
            return rg.Input(time.perf_counter_ns() - self.start_ns, focused=True, head=head)
    ```

    In each run, the app calls `open` before the first frame and `close` after the last. Each frame begins
    with `poll` and ends with `send`. All four are called on the thread that runs the app.
    """

    live: bool = True
    """Whether a person is using the device. If not, the app plays no sound and skips its warm-up."""
    replaying: bool = False
    """Whether the input was recorded earlier, and so must not steer real hardware."""
    finished: bool = False
    """Set this to end `App.run` or `App.frames` after the current frame, and clear it in `open`."""
    reusable: bool = False
    """Whether `open` may be called again for another app's world, without a `close` in between.

    If so, `raygrip run --watch` keeps the device open when it restarts your program.
    """

    def open(self, world: World) -> None:  # noqa: B027
        """Connect to the hardware. Raise `DeviceError`, with advice, if that fails."""

    @abstractmethod
    def poll(self, feel: Feel) -> Input:
        """Wait until the next frame is due, and return its input. Pass `feel` on to your `ButtonTracker`s."""

    def send(self, output: Output) -> None:  # noqa: B027
        """Receive the frame's output, such as vibrations.

        This is skipped if the frame failed or was interrupted.
        """

    def close(self) -> None:  # noqa: B027
        """Disconnect from the hardware."""


_QUIET = {wants_text: Output((), wants_text) for wants_text in (False, True)}


def take_output(world: World) -> Output:
    pulses, wants_text = world.resource(Haptics)._take(), bool(world.resource(Keyboard).wants_text)
    return Output(pulses, wants_text) if pulses else _QUIET[wants_text]
