"""Test an app without a headset, by moving a virtual head and hands."""

from raygrip.render.stats import DrawStats

from .audit import Finding
from .body import VirtualHand, VirtualHead
from .driver import Driver
from .script_driver import ScriptDriver
from .targets import DriverError

__all__ = ["DrawStats", "Driver", "DriverError", "Finding", "ScriptDriver", "VirtualHand", "VirtualHead"]
