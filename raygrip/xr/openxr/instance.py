"""Finds the runtime and its headset, or says why there is none."""

from __future__ import annotations

import contextlib
import ctypes
import logging
import os
import sys
from collections.abc import Iterator
from typing import Any

import xr

from ..device import NoHeadsetError
from .api import Api, CallError, Result

OPENGL = "XR_KHR_opengl_enable"
LOCAL_FLOOR = "XR_EXT_local_floor"
DEBUG_UTILS = "XR_EXT_debug_utils"
VALIDATION_LAYER = "XR_APILAYER_LUNARG_core_validation"

_log = logging.getLogger("raygrip.openxr")

_NO_RUNTIME = "No OpenXR runtime is running. Start SteamVR, Meta Link, Virtual Desktop, Monado or WiVRn."
_SWITCH = "choose another runtime in its own settings, or with XR_RUNTIME_JSON"


class Instance:
    """The connection to a runtime. `RAYGRIP_VALIDATE=1` turns on Khronos' validation layer."""

    def __init__(self, title: str) -> None:
        validate = os.environ.get("RAYGRIP_VALIDATE", "0") not in ("", "0")
        with contextlib.nullcontext() if validate else _quiet_stderr():
            self.api = self._create(title, validate)
        try:
            if validate:
                self._listen()
            properties = self.api.create("xrGetInstanceProperties", xr.InstanceProperties, self.api.instance)
            self.runtime: str = properties.runtime_name.decode(errors="replace")
            self.system = self._find_headset()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Destroys the debug messenger too. The validation layer objects to doing that by hand."""
        with contextlib.suppress(CallError):
            self.api.xrDestroyInstance(self.api.instance)

    def _create(self, title: str, validate: bool) -> Api:
        loader = Api()
        try:
            found = loader.enumerate("xrEnumerateInstanceExtensionProperties", xr.ExtensionProperties, None)
            offered = {extension.extension_name.decode() for extension in found}
            if OPENGL not in offered:
                raise NoHeadsetError(f"The active OpenXR runtime cannot show OpenGL. Use SteamVR: {_SWITCH}.")
            wanted = [OPENGL, LOCAL_FLOOR, *[DEBUG_UTILS] * validate]
            self.extensions = [name for name in wanted if name in offered]
            name = title.encode()[:127].decode(errors="ignore") or "raygrip"
            info = xr.InstanceCreateInfo(
                # Version 1.0, as some releases of SteamVR refuse 1.1.
                application_info=xr.ApplicationInfo(
                    name, engine_name="raygrip", api_version=xr.Version(1, 0, 0)
                ),
                enabled_api_layer_names=[VALIDATION_LAYER] * validate,
                enabled_extension_names=self.extensions,
            )
            return Api(loader.create("xrCreateInstance", xr.Instance, info))
        except CallError as error:
            if error.code in (Result.ERROR_RUNTIME_UNAVAILABLE, Result.ERROR_RUNTIME_FAILURE):
                raise NoHeadsetError(_NO_RUNTIME) from None
            raise NoHeadsetError(f"{error} Restart the runtime, or {_SWITCH}.") from None

    def _find_headset(self) -> int:
        try:
            return int(
                self.api.create("xrGetSystem", ctypes.c_uint64, self.api.instance, xr.SystemGetInfo()).value
            )
        except CallError:
            raise NoHeadsetError(
                f"The active OpenXR runtime, {self.runtime}, has no headset. "
                f"Connect and wake it, or {_SWITCH}."
            ) from None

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


@contextlib.contextmanager
def _quiet_stderr() -> Iterator[None]:
    """The loader and runtimes print a dozen lines of their own for each failed connection."""
    try:
        sys.stderr.flush()
        saved = os.dup(2)
    except (OSError, AttributeError):  # there is no console
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
