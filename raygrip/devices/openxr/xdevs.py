"""Monado's devices by their serial numbers, through XR_MNDX_xdev_space.

The extension is not in Khronos' registry, so pyopenxr lacks its structures.
"""

from __future__ import annotations

from collections.abc import Collection
from ctypes import Structure, byref, c_char, c_int, c_uint32, c_uint64, c_void_p

import xr

from .api import Api
from .locator import Locator
from .session import Session

_HEADER = ("type", c_int), ("next", c_void_p)
_LIST_INFO, _DEVICE_INFO, _PROPERTIES, _SPACE_INFO = range(1000444002, 1000444006)


class _ListInfo(Structure):
    _fields_ = _HEADER


class _DeviceInfo(Structure):
    _fields_ = (*_HEADER, ("id", c_uint64))


class _Properties(Structure):
    _fields_ = (*_HEADER, ("name", c_char * 256), ("serial", c_char * 256), ("has_pose", c_uint32))


class _SpaceInfo(Structure):
    _fields_ = (*_HEADER, ("list", c_void_p), ("id", c_uint64), ("offset", xr.Posef))


class Xdevs:
    """The list has the headset and the controllers too, and only a device's name tells its kind."""

    def __init__(self, api: Api, session: Session, wanted: Collection[str]) -> None:
        self._api, self._session, self._wanted = api, session, wanted
        self._locators: dict[str, Locator] = {}
        self.serials: list[str] = []
        """Of every device that has a pose."""

    def find(self) -> dict[str, Locator]:
        """The trackers and the wanted devices. A list is a snapshot, so each search makes its own."""
        api, handle, found = self._api, self._session.handle, {}
        devices = api.create("xrCreateXDevListMNDX", c_void_p, handle, byref(_ListInfo(_LIST_INFO)))
        self.serials = []
        try:
            for number in api.enumerate("xrEnumerateXDevsMNDX", c_uint64, devices):
                about = _Properties(_PROPERTIES)
                info = _DeviceInfo(_DEVICE_INFO, None, number)
                api.xrGetXDevPropertiesMNDX(devices, byref(info), byref(about))
                if not about.has_pose:
                    continue
                serial = (about.serial or about.name).decode(errors="replace")
                if serial in self.serials:
                    serial += f" ({number})"
                self.serials.append(serial)
                if serial in self._wanted or b"tracker" in about.name.lower():
                    if serial not in self._locators:
                        place = _SpaceInfo(_SPACE_INFO, None, devices, number, xr.Posef())
                        space = api.create("xrCreateXDevSpaceMNDX", xr.Space, handle, byref(place))
                        self._locators[serial] = Locator(api, self._session, space)
                    found[serial] = self._locators[serial]
        finally:
            api.xrDestroyXDevListMNDX(devices)
        for gone in self._locators.keys() - found.keys():
            api.xrDestroySpace(self._locators.pop(gone).space)
        return found
