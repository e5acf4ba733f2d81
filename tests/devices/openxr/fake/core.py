"""The fake's dispatch, its instance and the states of its session."""

import ctypes
import itertools
import time
import traceback
from collections import deque
from ctypes import c_int64, c_uint32, c_uint64

import xr

from raygrip.devices.openxr.bindings import PROFILES

Result, State, Type, Space = xr.Result, xr.SessionState, xr.StructureType, xr.ReferenceSpaceType

CLOCK_AHEAD = 7_000_000_000_000_000
OPENGL, EGL = "XR_KHR_opengl_enable", "XR_MNDX_egl_enable"
CYLINDER = "XR_KHR_composition_layer_cylinder"
MASK, RATE = "XR_KHR_visibility_mask", "XR_FB_display_refresh_rate"
EXTENSIONS = {
    OPENGL,
    EGL,
    "XR_KHR_composition_layer_depth",
    "XR_KHR_convert_timespec_time",
    CYLINDER,
    MASK,
    RATE,
    "XR_EXT_local_floor",
    "XR_EXT_user_presence",
    "XR_EXT_hand_tracking",
    "XR_EXT_hand_tracking_data_source",
    "XR_EXT_eye_gaze_interaction",
} | {profile.extension for profile in PROFILES.values() if profile.extension}
VIVE, XDEV = "XR_HTCX_vive_tracker_interaction", "XR_MNDX_xdev_space"
NEEDS = {
    "xrEnumerateViveTrackerPathsHTCX": VIVE,
    "xrCreateXDevListMNDX": XDEV,
    "xrGetOpenGLGraphicsRequirementsKHR": OPENGL,
    "xrConvertTimespecTimeToTimeKHR": "XR_KHR_convert_timespec_time",
    "xrConvertWin32PerformanceCounterToTimeKHR": "XR_KHR_win32_convert_performance_counter_time",
    "xrCreateHandTrackerEXT": "XR_EXT_hand_tracking",
    "xrGetVisibilityMaskKHR": MASK,
    "xrEnumerateDisplayRefreshRatesFB": RATE,
    "xrGetDisplayRefreshRateFB": RATE,
    "xrRequestDisplayRefreshRateFB": RATE,
}
FLOAT_ARGUMENTS = {"xrRequestDisplayRefreshRateFB": [c_uint64, ctypes.c_float]}


class IllegalCallError(Exception):
    pass


def require(condition, why, code=Result.ERROR_VALIDATION_FAILURE):
    if not condition:
        raise IllegalCallError(why, code)


def chain(address):
    """The addresses of the structures that are chained to one, by their types."""
    found = {}
    while address := ctypes.c_void_p.from_address(address + 8).value:
        found[ctypes.c_int.from_address(address).value] = address
    return found


def number(handle):
    return ctypes.cast(handle, ctypes.c_void_p).value


def two_calls(items, kind, capacity, count, array, fill=None):
    c_uint32.from_address(count).value = len(items)
    if capacity & 0xFFFF_FFFF:
        require(capacity & 0xFFFF_FFFF >= len(items), "too little room")
        slots = (kind * len(items)).from_address(array)
        for index, item in enumerate(items):
            if fill:
                require(slots[index]._type, "a structure without its type")
                fill(slots[index], item)
            else:
                slots[index] = item


class Core:
    def __init__(self):
        self.extensions, self.spaces = set(EXTENSIONS), [Space.VIEW, Space.LOCAL, Space.STAGE]
        self.name, self.least_gl = "Fake headset", xr.Version(3, 3, 0)
        self.most_layers, self.largest_image = 16, 256
        self.plugged = self.worn = self.senses = True
        self.dashboard = self.drops_events = False
        self.answers = {}
        """Results that functions give in place of doing anything."""
        self.after = {}
        """What to run as functions return."""
        self.calls, self.violations = [], []
        self.instance = self.session = None
        self.enabled, self.events, self.objects = set(), deque(), {}
        self._handles, self._pointers = itertools.count(0x7F00_0000_0000), {}
        self._asked_requirements = False

    def now(self):
        return time.perf_counter_ns() + CLOCK_AHEAD

    def get_proc_address(self, instance, name, address):
        name = name.decode()
        if name in NEEDS and NEEDS[name] not in self.enabled:
            self.violations.append(f"{name} without its extension")
            return Result.ERROR_FUNCTION_UNSUPPORTED
        if name not in self._pointers:
            arguments = FLOAT_ARGUMENTS.get(name, [c_uint64] * (getattr(self, name).__code__.co_argcount - 1))
            self._pointers[name] = ctypes.CFUNCTYPE(ctypes.c_int, *arguments)(lambda *a: self._call(name, a))
        ctypes.c_void_p.from_buffer(address._obj).value = number(self._pointers[name])
        return 0

    def _call(self, name, arguments):
        self.calls.append(name)
        try:
            if name not in ("xrEnumerateInstanceExtensionProperties", "xrCreateInstance"):
                require(arguments[0] in self.objects, "a dead handle", Result.ERROR_HANDLE_INVALID)
            code = self.answers.get(name) or getattr(self, name)(*arguments) or 0
            self.after.get(name, lambda: None)()
            return code
        except IllegalCallError as error:
            self.violations.append(f"{name}: {error.args[0]}")
            return error.args[1]
        except Exception:
            self.violations.append(traceback.format_exc())
            return Result.ERROR_VALIDATION_FAILURE

    def make(self, address, parent, thing=None):
        handle = c_uint64.from_address(address).value = next(self._handles)
        self.objects[handle] = parent, thing
        return handle

    def thing(self, handle):
        return self.objects[handle if isinstance(handle, int) else number(handle)][1]

    def destroy(self, handle):
        del self.objects[handle]
        for child in [child for child, (parent, _) in self.objects.items() if parent == handle]:
            self.destroy(child)

    def xrEnumerateInstanceExtensionProperties(self, layer, capacity, count, array):
        def fill(slot, name):
            slot.extension_name = name.encode()

        two_calls(sorted(self.extensions), xr.ExtensionProperties, capacity, count, array, fill)

    def xrCreateInstance(self, info, made):
        info = xr.InstanceCreateInfo.from_address(info)
        require(not self.instance, "a second instance", Result.ERROR_LIMIT_REACHED)
        require(info.application_info._api_version >> 32 == 1 << 16, "not version 1.0")
        names = {info._enabled_extension_names[i].decode() for i in range(info.enabled_extension_count)}
        require(names <= self.extensions, "an absent extension", Result.ERROR_EXTENSION_NOT_PRESENT)
        self.enabled, self._asked_requirements = names, False
        self.instance = self.make(made, None)
        self.events.clear()
        self.forget_paths()

    def xrDestroyInstance(self, instance):
        require(not self.session, "the session was not destroyed first")
        self.destroy(instance)
        self.instance = None

    def xrGetInstanceProperties(self, instance, properties):
        xr.InstanceProperties.from_address(properties).runtime_name = b"FakeVR"

    def xrGetSystem(self, instance, info, system):
        c_uint64.from_address(system).value = 42
        return 0 if self.plugged else Result.ERROR_FORM_FACTOR_UNAVAILABLE

    def xrGetSystemProperties(self, instance, system, properties):
        xr.SystemProperties.from_address(properties).system_name = self.name.encode()
        limits = xr.SystemGraphicsProperties(self.largest_image, self.largest_image, self.most_layers)
        xr.SystemProperties.from_address(properties).graphics_properties = limits
        for address in chain(properties).values():
            c_uint32.from_address(address + 16).value = self.senses

    def xrConvertTimespecTimeToTimeKHR(self, instance, timespec, converted):
        seconds, nanoseconds = (c_int64 * 2).from_address(timespec)
        c_int64.from_address(converted).value = seconds * 10**9 + nanoseconds + CLOCK_AHEAD

    def xrConvertWin32PerformanceCounterToTimeKHR(self, instance, counter, converted):
        c_int64.from_address(converted).value = c_int64.from_address(counter).value * 100 + CLOCK_AHEAD

    def xrGetOpenGLGraphicsRequirementsKHR(self, instance, system, needs):
        self._asked_requirements = True
        xr.GraphicsRequirementsOpenGLKHR.from_address(needs).min_api_version_supported = self.least_gl

    def xrCreateSession(self, instance, info, made):
        require(not self.session, "a second session", Result.ERROR_LIMIT_REACHED)
        bindings = chain(info)
        self.headless = not bindings
        require(self._asked_requirements if bindings else "XR_MND_headless" in self.enabled, "no graphics")
        require(Type.GRAPHICS_BINDING_EGL_MNDX not in bindings or EGL in self.enabled, "EGL is not enabled")
        self.binding = {kind: list((c_uint64 * 2).from_address(at + 16)) for kind, at in bindings.items()}
        self.state, self.running, self.exiting, self.attached = State.UNKNOWN, False, False, None
        self.session = self.make(made, instance)

    def xrDestroySession(self, session):
        self.destroy(session)
        self.session = None

    def xrBeginSession(self, session, info):
        require(not self.running, "it is running", Result.ERROR_SESSION_RUNNING)
        if self.state != State.READY:
            require(self.drops_events, "not ready", Result.ERROR_SESSION_NOT_READY)
            return Result.ERROR_SESSION_NOT_READY
        self.running, self.synchronized, self.waited, self.begun = True, self.headless, False, False
        return 0

    def xrEndSession(self, session):
        if self.state != State.STOPPING:
            require(self.drops_events, "not stopping", Result.ERROR_SESSION_NOT_STOPPING)
            return Result.ERROR_SESSION_NOT_STOPPING
        self.require_running()
        self.running = False
        return 0

    def xrRequestExitSession(self, session):
        self.require_running()
        self.exiting = True

    def require_running(self):
        require(self.running, "the session is not running", Result.ERROR_SESSION_NOT_RUNNING)

    def announce(self, state):
        self.state = state
        event = xr.EventDataSessionStateChanged(ctypes.cast(self.session, xr.Session), state)
        self.events.append(xr.EventDataEventsLost(1) if self.drops_events else event)

    def xrPollEvent(self, instance, buffer):
        require(xr.EventDataBuffer.from_address(buffer)._type == Type.EVENT_DATA_BUFFER, "a used buffer")
        if self.session and not self.events and (state := self._next_state()):
            self.announce(state)
        if not self.events:
            return Result.EVENT_UNAVAILABLE
        event = bytes(self.events.popleft())
        ctypes.memmove(buffer, event, len(event))
        return 0

    def _next_state(self):
        stopping = self.exiting or not self.worn
        return {
            State.UNKNOWN: State.IDLE,
            State.IDLE: State.EXITING if self.exiting else self.worn and State.READY,
            State.READY: self.running and self.synchronized and State.SYNCHRONIZED,
            State.SYNCHRONIZED: State.STOPPING if stopping else State.VISIBLE,
            State.VISIBLE: State.SYNCHRONIZED if stopping else not self.dashboard and State.FOCUSED,
            State.FOCUSED: (stopping or self.dashboard) and State.VISIBLE,
            State.STOPPING: not self.running and State.IDLE,
        }.get(self.state)
