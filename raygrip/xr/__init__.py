"""Devices, and the input that comes from them."""

from .device import DeviceError, NoDisplayError, NoGraphicsError, NoHeadsetError
from .events import ConnectionChanged, FocusChanged, PresenceChanged, ProfileChanged, Recentered
from .haptics import Haptics, Pulse
from .input import ButtonState, Hand, Input, Keystroke, Mouse, Pose, Side
from .keyboard import Keyboard
from .options import HeadsetOptions
from .origin import Origin

__all__ = [
    "ButtonState",
    "ConnectionChanged",
    "DeviceError",
    "FocusChanged",
    "Hand",
    "Haptics",
    "HeadsetOptions",
    "Input",
    "Keyboard",
    "Keystroke",
    "Mouse",
    "NoDisplayError",
    "NoGraphicsError",
    "NoHeadsetError",
    "Origin",
    "Pose",
    "PresenceChanged",
    "ProfileChanged",
    "Pulse",
    "Recentered",
    "Side",
]
