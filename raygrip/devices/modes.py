"""Opens the device that a mode asks for. That of "web" lies above this layer, and the app opens it."""

import logging
import os
from dataclasses import replace
from typing import Literal, TypeAlias, get_args

from raygrip._base import checks
from raygrip.xr.device import Device, NoDisplayError, NoHeadsetError
from raygrip.xr.options import HeadsetOptions

from .scripted import ScriptedDevice

Mode: TypeAlias = Literal["auto", "headset", "simulator", "tracking", "headless", "web"]
MODES: tuple[Mode, ...] = get_args(Mode)

_log = logging.getLogger("raygrip")


def resolve_mode(mode: str) -> str:
    if mode == "auto":
        mode = os.environ.get("RAYGRIP_MODE") or mode
        checks.one_of(mode, MODES, "RAYGRIP_MODE")
    return mode


def open_device(mode: str, title: str, options: HeadsetOptions) -> Device:
    if mode == "headless":
        return ScriptedDevice()
    from .openxr import open_headset
    from .simulator.device import Simulator

    if mode in ("headset", "tracking"):
        return open_headset(title, options, draws=mode == "headset")
    try:
        if mode == "simulator":
            return Simulator(title)
        try:
            return open_headset(title, replace(options, timeout=0))
        except NoHeadsetError as why:
            simulator = Simulator(title)
            _log.warning("raygrip: opening the simulator. %s", why)
            return simulator
    except NoDisplayError as error:
        raise NoDisplayError(f"{error} Run it on a desktop, or with RAYGRIP_MODE=headless.") from None
