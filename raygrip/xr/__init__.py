"""Input from headsets and controllers, and the base class for input devices of your own."""

from .alignment import Alignment
from .buttons import ButtonTracker
from .device import Device, DeviceError, NoDisplayError, NoGraphicsError, NoHeadsetError, Output
from .events import ConnectionChanged, FocusChanged, PresenceChanged, ProfileChanged, Recentered
from .haptics import Haptics, Pulse
from .input import ButtonState, Hand, Input, Keystroke, Mouse, Pose, Side, Trackers
from .keyboard import Keyboard
from .options import HeadsetOptions
from .origin import Origin

__all__ = [
    "Alignment",
    "ButtonState",
    "ButtonTracker",
    "ConnectionChanged",
    "Device",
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
    "Output",
    "Pose",
    "PresenceChanged",
    "ProfileChanged",
    "Pulse",
    "Recentered",
    "Side",
    "Trackers",
]
