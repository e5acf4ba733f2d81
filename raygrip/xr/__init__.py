"""Devices, and the input that comes from them."""

from .device import DeviceError, NoDisplayError, NoGraphicsError, NoHeadsetError
from .input import ButtonState, Hand, Input, Keystroke, Mouse, Pose, Side
from .keyboard import Keyboard
from .origin import Haptics, Origin, Pulse

__all__ = [
    "ButtonState",
    "DeviceError",
    "Hand",
    "Haptics",
    "Input",
    "Keyboard",
    "Keystroke",
    "Mouse",
    "NoDisplayError",
    "NoGraphicsError",
    "NoHeadsetError",
    "Origin",
    "Pose",
    "Pulse",
    "Side",
]
