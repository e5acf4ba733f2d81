"""Devices, and the input that comes from them."""

from .device import DeviceError, NoDisplayError, NoGraphicsError, NoHeadsetError
from .input import ButtonState, Hand, Input, Mouse, Pose, Side
from .origin import Haptics, Origin, Pulse

__all__ = [
    "ButtonState",
    "DeviceError",
    "Hand",
    "Haptics",
    "Input",
    "Mouse",
    "NoDisplayError",
    "NoGraphicsError",
    "NoHeadsetError",
    "Origin",
    "Pose",
    "Pulse",
    "Side",
]
