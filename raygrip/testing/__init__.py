"""Test an app without a headset, by moving a virtual head and hands."""

from .audit import Finding
from .body import VirtualHand, VirtualHead
from .driver import Driver
from .targets import DriverError

__all__ = ["Driver", "DriverError", "Finding", "VirtualHand", "VirtualHead"]
