"""Finds the runtime and its headset, or says why there is none."""

from __future__ import annotations

import contextlib
import ctypes
import logging
import os
import sys
from typing import Any

import xr

from raygrip.xr.device import NoHeadsetError
from raygrip.xr.options import HeadsetOptions

from .api import Api, CallError, Result
from .bindings import PROFILES
from .manifest import AS_A_USER, VARIABLE, ignores_variables, switching_runtimes

OPENGL = "XR_KHR_opengl_enable"
EGL = "XR_MNDX_egl_enable"
HEADLESS = "XR_MND_headless"
DEPTH = "XR_KHR_composition_layer_depth"
CYLINDER = "XR_KHR_composition_layer_cylinder"
LOCAL_FLOOR = "XR_EXT_local_floor"
PRESENCE = "XR_EXT_user_presence"
HANDS = "XR_EXT_hand_tracking"
HAND_SOURCE = "XR_EXT_hand_tracking_data_source"
GAZE = "XR_EXT_eye_gaze_interaction"
VIVE_TRACKERS = "XR_HTCX_vive_tracker_interaction"
XDEVS = "XR_MNDX_xdev_space"
MASK = "XR_KHR_visibility_mask"
REFRESH_RATE = "XR_FB_display_refresh_rate"
POSIX_CLOCK = "XR_KHR_convert_timespec_time"
WINDOWS_CLOCK = "XR_KHR_win32_convert_performance_counter_time"
DEBUG_UTILS = "XR_EXT_debug_utils"
VALIDATION_LAYER = "XR_APILAYER_LUNARG_core_validation"

_log = logging.getLogger("raygrip.openxr")

_NO_RUNTIME = "No OpenXR runtime is running. Start SteamVR, Meta Link, Virtual Desktop, Monado or WiVRn."


class NoRuntimeError(NoHeadsetError):
    """No runtime answers, but one may later."""


class UnpluggedError(NoHeadsetError):
    """The runtime has no headset, but may have one later."""


def validating() -> bool:
    return os.environ.get("RAYGRIP_VALIDATE", "0") not in ("", "0")


class Instance:
    """The connection to a runtime. `RAYGRIP_VALIDATE=1` turns on Khronos' validation layer."""

    def __init__(self, title: str, options: HeadsetOptions, *, draws: bool = True) -> None:
        self.api = self._create(title, options, draws)
        self.system, self.headset = 0, ""
        self.most_layers, self.largest_image = 1, (0, 0)
        self.tracks_hands = self.tracks_eyes = self.senses_presence = False
        try:
            if DEBUG_UTILS in self.extensions:
                self._listen()
            properties = self.api.create("xrGetInstanceProperties", xr.InstanceProperties, self.api.instance)
        except BaseException:
            self.close()
            raise
        self.runtime: str = properties.runtime_name.decode(errors="replace")
        version = properties.runtime_version
        self.version = f"{version.major}.{version.minor}.{version.patch}"

    @property
    def headless(self) -> bool:
        return HEADLESS in self.extensions

    def find_headset(self) -> None:
        api = self.api
        try:
            self.system = api.create("xrGetSystem", ctypes.c_uint64, api.instance, xr.SystemGetInfo()).value
        except CallError as error:
            start, switch = f"The active OpenXR runtime, {self.runtime},", switching_runtimes()
            if error.code == Result.ERROR_FORM_FACTOR_UNAVAILABLE:
                raise UnpluggedError(f"{start} has no headset. Connect and wake it, or {switch}.") from None
            if error.code == Result.ERROR_FORM_FACTOR_UNSUPPORTED:
                raise NoHeadsetError(f"{start} is not one for headsets: {switch}.") from None
            raise
        hands, eyes = xr.SystemHandTrackingPropertiesEXT(), xr.SystemEyeGazeInteractionPropertiesEXT()
        presence, properties = xr.SystemUserPresencePropertiesEXT(), xr.SystemProperties()
        for extension, chained in ((HANDS, hands), (GAZE, eyes), (PRESENCE, presence)):
            if extension in self.extensions:
                chained._next, properties._next = properties._next, ctypes.addressof(chained)
        api.xrGetSystemProperties(api.instance, self.system, ctypes.byref(properties))
        self.headset = properties.system_name.decode(errors="replace")
        graphics = properties.graphics_properties
        self.most_layers = graphics.max_layer_count
        self.largest_image = graphics.max_swapchain_image_width, graphics.max_swapchain_image_height
        self.tracks_hands = bool(hands.supports_hand_tracking)
        self.tracks_eyes = bool(eyes.supports_eye_gaze_interaction)
        self.senses_presence = bool(presence.supports_user_presence)

    def close(self) -> None:
        """Destroys the debug messenger too. The validation layer objects to doing that by hand."""
        with contextlib.suppress(CallError):
            self.api.xrDestroyInstance(self.api.instance)

    def _create(self, title: str, options: HeadsetOptions, draws: bool) -> Api:
        loader = Api()
        try:
            found = loader.enumerate("xrEnumerateInstanceExtensionProperties", xr.ExtensionProperties, None)
            self.offered: list[str] = sorted({extension.extension_name.decode() for extension in found})
            if self.offered in ([], [DEBUG_UTILS]):  # the loader's own, which hides that the runtime failed
                _unload_runtime(loader)
                raise NoRuntimeError(_no_runtime())
            self.extensions = _choose(set(self.offered), options, draws)
            name = title.encode(errors="replace")[:127].decode(errors="ignore").strip("\0") or "raygrip"
            info = xr.InstanceCreateInfo(
                # Version 1.0, as some releases of SteamVR refuse 1.1.
                application_info=xr.ApplicationInfo(
                    name, engine_name="raygrip", api_version=xr.Version(1, 0, 0)
                ),
                enabled_api_layer_names=[VALIDATION_LAYER] * validating(),
                enabled_extension_names=self.extensions,
            )
            return Api(loader.create("xrCreateInstance", xr.Instance, info))
        except CallError as error:
            if error.code in (Result.ERROR_RUNTIME_UNAVAILABLE, Result.ERROR_RUNTIME_FAILURE):
                raise NoRuntimeError(_no_runtime()) from None
            if error.code == Result.ERROR_API_LAYER_NOT_PRESENT:
                cure = AS_A_USER if ignores_variables() else "Reinstall pyopenxr, or unset RAYGRIP_VALIDATE."
                raise NoHeadsetError(f"The validation layer was not found. {cure}") from None
            lasting = error.code in (Result.ERROR_EXTENSION_NOT_PRESENT, Result.ERROR_API_VERSION_UNSUPPORTED)
            kind = NoHeadsetError if lasting else NoRuntimeError
            raise kind(f"{error} Restart the runtime, or {switching_runtimes()}.") from None

    def _listen(self) -> None:
        def report(severity: object, kind: object, data: Any, user: object) -> bool:
            _log.warning("%s in %s: %s", data.message_id, data.function_name, data.message)
            return False

        severity = xr.DebugUtilsMessageSeverityFlagsEXT
        self._messenger_info = xr.DebugUtilsMessengerCreateInfoEXT(
            message_severities=severity.WARNING_BIT | severity.ERROR_BIT, user_callback=report
        )
        self.api.create(
            "xrCreateDebugUtilsMessengerEXT",
            xr.DebugUtilsMessengerEXT,
            self.api.instance,
            self._messenger_info,
        )


def _no_runtime() -> str:
    if os.environ.get(VARIABLE) and ignores_variables():
        return f"No OpenXR runtime is running, and {VARIABLE} is ignored for an administrator. {AS_A_USER}"
    return _NO_RUNTIME


def _unload_runtime(loader: Api) -> None:
    """The loader remembers that the runtime had no extensions, until an instance has failed or ended."""
    application = xr.ApplicationInfo("raygrip", api_version=xr.Version(1, 0, 0))
    with contextlib.suppress(CallError):
        info = xr.InstanceCreateInfo(application_info=application)
        api = Api(loader.create("xrCreateInstance", xr.Instance, info))
        api.xrDestroyInstance(api.instance)


def _choose(offered: set[str], options: HeadsetOptions, draws: bool) -> list[str]:
    """The extensions to enable. One that is not offered would fail the whole instance."""
    clock = WINDOWS_CLOCK if sys.platform == "win32" else POSIX_CLOCK
    # A headless session has no display times, so only the clock can give a valid time.
    if not draws and options.tracking_without_opengl and {HEADLESS, clock} <= offered:
        graphics = [HEADLESS]
    elif OPENGL in offered:
        graphics = [OPENGL, EGL, DEPTH, CYLINDER, MASK] if draws else [OPENGL, EGL]
    else:
        raise NoHeadsetError(
            f"The active OpenXR runtime cannot show OpenGL. Use SteamVR: {switching_runtimes()}."
        )
    wanted = [
        *graphics,
        clock,
        LOCAL_FLOOR,
        PRESENCE,
        REFRESH_RATE,
        HANDS,
        HAND_SOURCE if HANDS in offered else None,
        VIVE_TRACKERS,
        None if validating() else XDEVS,  # the layer does not know it, and refuses its spaces
        GAZE if options.eye_gaze else None,
        DEBUG_UTILS if validating() else None,
        *(profile.extension for profile in PROFILES.values()),
    ]
    return [name for name in dict.fromkeys(wanted) if name is not None and name in offered]
