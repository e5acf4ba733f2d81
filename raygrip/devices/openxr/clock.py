"""Converts between the runtime's time and the host's, which is `time.perf_counter_ns`."""

from __future__ import annotations

import ctypes
import sys
import time
from ctypes import byref, c_int64, c_long

from .instance import POSIX_CLOCK, WINDOWS_CLOCK, Instance


class Clock:
    """It is exact where the runtime converts times, and else an estimate from the pace of its frames."""

    def __init__(self, instance: Instance) -> None:
        self._api = instance.api
        self.exact = POSIX_CLOCK in instance.extensions or WINDOWS_CLOCK in instance.extensions
        self._ahead: int | None = None

    def now(self) -> int:
        """The runtime's time, or 0 while that is unknown."""
        if self.exact:  # asked each time, as a streamed headset's clock drifts
            before, converted = time.perf_counter_ns(), self._convert()
            self._ahead = converted - before
            return converted
        return 0 if self._ahead is None else time.perf_counter_ns() + self._ahead

    def note_frame(self, display_time: int, period: int) -> None:
        """Call it as the wait for a frame ends, which is taken to be one period before it is shown."""
        if self.exact:
            self.now()
        elif display_time > 0:
            ahead = display_time - period - time.perf_counter_ns()
            # A late wake-up makes the runtime's clock seem behind, and nothing makes it seem ahead.
            self._ahead = ahead if self._ahead is None else max(ahead, self._ahead - period // 1000)

    def to_host(self, runtime_time: int) -> int:
        return time.perf_counter_ns() if self._ahead is None else runtime_time - self._ahead

    def _convert(self) -> int:
        api, converted = self._api, c_int64()
        if sys.platform == "win32":
            counter = c_int64()
            ctypes.windll.kernel32.QueryPerformanceCounter(byref(counter))
            api.xrConvertWin32PerformanceCounterToTimeKHR(api.instance, byref(counter), byref(converted))
        else:
            timespec = (c_long * 2)(*divmod(time.monotonic_ns(), 1_000_000_000))
            api.xrConvertTimespecTimeToTimeKHR(api.instance, timespec, byref(converted))
        return converted.value
