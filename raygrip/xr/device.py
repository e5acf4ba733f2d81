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
    """A headset, window or OpenGL context cannot be used. The message says what to do about it."""


class NoHeadsetError(DeviceError):
    """No headset can be used."""


class NoDisplayError(DeviceError):
    """No window can be opened."""


class NoGraphicsError(DeviceError):
    """There is no OpenGL 3.3."""


@dataclass(frozen=True, slots=True)
class Output:
    """What a frame gives back to its device."""

    pulses: tuple[Pulse, ...] = ()
    """The vibrations to start now, with at most one for each hand."""
    wants_text: bool = False
    """Whether the app is taking typed keys, so that the device should not use them as its own controls."""


class Device(ABC):
    """A source of input for an app. Subclass it, write `poll`, and pass it as `App(device=...)`.

    The app calls `open` before its first frame and `close` after its last, and again for each later run.
    Each frame begins with `poll` and ends with `send`. All four are called on the thread that runs the app.
    """

    live: bool = True
    """Whether a person is using it. If not, the app makes no sound, and skips its preparations for speed."""
    replaying: bool = False
    """Whether its input was recorded earlier, so that nothing real should be steered by it."""
    finished: bool = False
    """Set it to end the app's `run` or `frames` after this frame, and clear it in `open`."""
    reusable: bool = False
    """Whether `open` may be called again, with another app's world, and no `close` in between.

    `raygrip run --watch` then keeps it open at a save, and the next app gets it in place of a new one.
    """

    def open(self, world: World) -> None:  # noqa: B027
        """Connect to the hardware. Raise `DeviceError`, with advice, if that fails."""

    @abstractmethod
    def poll(self, feel: Feel) -> Input:
        """Wait until the next frame is due, and return its input. `feel` is for a `ButtonTracker`."""

    def send(self, output: Output) -> None:  # noqa: B027
        """Take what the frame gives back. It is skipped for a frame that raised or was broken off."""

    def close(self) -> None:  # noqa: B027
        """Let go of the hardware."""


_QUIET = {wants_text: Output((), wants_text) for wants_text in (False, True)}


def take_output(world: World) -> Output:
    pulses, wants_text = world.resource(Haptics)._take(), bool(world.resource(Keyboard).wants_text)
    return Output(pulses, wants_text) if pulses else _QUIET[wants_text]
