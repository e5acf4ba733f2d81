"""The fake's trackers: by role as on SteamVR, and by serial number as on Monado."""

import ctypes
import struct
from ctypes import c_uint64
from types import SimpleNamespace

import xr

from .core import VIVE, Result, require, two_calls
from .inputs import PREFIX, FakeHand, Inputs

ROLE, PROFILE = "/user/vive_tracker_htcx/role/", "htc/vive_tracker_htcx"


class Trackers(Inputs):
    def __init__(self):
        super().__init__()
        self.trackers, self.unknown_roles = [], ()

    def connect(self, serial, role=None, name="Vive Tracker", position=(0, 1, 0)):
        tracker = FakeHand(0)
        tracker.serial, tracker.role, tracker.name, tracker.position = serial, role, name, position
        self.trackers.append(tracker)
        if VIVE in self.enabled:
            self.events.append(xr.EventDataViveTrackerConnectedHTCX())
        return tracker

    def disconnect(self, tracker):
        self.trackers.remove(tracker)
        self.events.append(xr.EventDataInteractionProfileChanged())

    def tracker_at(self, space):
        if hasattr(space, "device"):
            return space.device
        for action, path in self.bindings.get(PROFILE, []):
            if action is getattr(space, "action", None):
                absent = FakeHand(0)
                absent.flags = 0
                found = (one for one in self.trackers if path == f"{ROLE}{one.role}/input/grip/pose")
                return next(found, absent) if self._focused else absent
        return None

    def xrSuggestInteractionProfileBindings(self, instance, address):
        info = xr.InteractionProfileSuggestedBinding.from_address(address)
        if self._paths[info.interaction_profile] == PREFIX + PROFILE:
            require(VIVE in self.enabled, "the extension is not enabled")
            for one in info._suggested_bindings[: info.count_suggested_bindings]:
                if self._paths[one.binding].split("/")[4] in self.unknown_roles:
                    return Result.ERROR_PATH_UNSUPPORTED
        return super().xrSuggestInteractionProfileBindings(instance, address)

    def xrEnumerateViveTrackerPathsHTCX(self, instance, capacity, count, array):
        def fill(slot, tracker):
            slot.persistent_path = self._path(f"/devices/{tracker.serial}")
            slot.role_path = self._path(ROLE + tracker.role) if tracker.role else 0

        two_calls(self.trackers, xr.ViveTrackerPathsHTCX, capacity, count, array, fill)

    def xrCreateXDevListMNDX(self, session, info, made):
        require(ctypes.c_int.from_address(info).value == 1000444002, "a wrong type")
        self.make(made, session, dict(enumerate(self.trackers, 42)))

    def xrDestroyXDevListMNDX(self, devices):
        self.destroy(devices)

    def xrDestroySpace(self, space):
        self.destroy(space)

    def xrEnumerateXDevsMNDX(self, devices, capacity, count, array):
        two_calls(list(self.thing(devices)), c_uint64, capacity, count, array)

    def xrGetXDevPropertiesMNDX(self, devices, info, properties):
        device = self.thing(devices)[c_uint64.from_address(info + 16).value]
        packed = struct.pack("256s256sI", device.name.encode(), device.serial.encode(), True)
        ctypes.memmove(properties + 16, packed, len(packed))

    def xrCreateXDevSpaceMNDX(self, session, info, made):
        devices, number = (c_uint64 * 2).from_address(info + 16)
        self.make(made, session, SimpleNamespace(kind=None, device=self.thing(devices)[number]))
