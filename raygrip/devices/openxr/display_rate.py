"""The display's rate, and the frames that the app misses at it."""

from __future__ import annotations

import contextlib
import math
from ctypes import c_float

from ..display import frames_missed
from .api import CallError
from .failures import Say
from .instance import REFRESH_RATE, Instance
from .session import Session

BLANK_SECONDS = 5.0


class DisplayRate:
    def __init__(self, instance: Instance, session: Session, wanted_hz: float | None, say: Say) -> None:
        self._instance, self._session, self._say = instance, session, say
        self._wanted_hz = wanted_hz
        self.rates: list[float] = []
        """Those that can be asked for."""
        if REFRESH_RATE in instance.extensions:
            with contextlib.suppress(CallError):
                found = instance.api.enumerate("xrEnumerateDisplayRefreshRatesFB", c_float, session.handle)
                self.rates = sorted(found)
        self.rate_hz = 0.0
        self.missed = self.shown = 0
        """The frames missed just before this one, and all that were shown."""
        self.was_due = False
        """Whether the runtime has ever wanted a picture."""
        self._period = self._last_time = self._blank_since = 0
        self._owed = False

    def follow_rate(self) -> None:
        """Call it in each frame of a running session."""
        if self._wanted_hz is not None:
            self._request(self._wanted_hz)
            self._wanted_hz = None
        session, period = self._session, self._session.display_period
        if session.rate_changed or not math.isclose(period, self._period, rel_tol=0.05):
            session.rate_changed, self._period = False, period
            # The period is only the pace at which frames are wanted, which a runtime halves for a slow app.
            self.rate_hz = round(self._asked_rate() or (1e9 / period if period > 0 else 0.0), 2)

    def note_wait(self) -> None:
        """Call it after each wait for a frame that is to be drawn."""
        time, due = self._session.display_time, self._session.should_render
        late = frames_missed(time - self._last_time, self.rate_hz) if due and self._last_time else 0
        self.missed = late + self._owed
        self._last_time, self._owed = time if due else 0, due
        self.was_due |= due
        if not due or not self._blank_since:
            self._blank_since = time if due else 0
        elif time - self._blank_since > BLANK_SECONDS * 1e9:
            self._say("the headset shows no picture. It has lost tracking, or the runtime lends no images.")

    def note_shown(self) -> None:
        self.shown, self._owed, self._blank_since = self.shown + 1, False, 0

    def note_pause(self) -> None:
        self._last_time, self._owed, self._blank_since = 0, False, 0

    def _asked_rate(self) -> float:
        if REFRESH_RATE in self._instance.extensions:
            with contextlib.suppress(CallError):
                rate = self._instance.api.create("xrGetDisplayRefreshRateFB", c_float, self._session.handle)
                return float(rate.value) if 0 < rate.value < math.inf else 0.0
        return 0.0

    def _request(self, wanted_hz: float) -> None:
        runtime = self._instance.runtime
        if not self.rates:
            self._say(f"{runtime} lets no app choose the display's rate. Set it in the runtime's settings.")
            return
        nearest = min(self.rates, key=lambda rate: abs(rate - wanted_hz))
        if abs(nearest - wanted_hz) > 0.5:
            listed = ", ".join(f"{rate:g}" for rate in self.rates)
            self._say(f"{runtime} offers {listed} Hz, so {nearest:g} is asked for in place of {wanted_hz:g}.")
        try:
            self._instance.api.xrRequestDisplayRefreshRateFB(self._session.handle, nearest)
        except CallError as error:
            self._say(f"the display keeps its rate. {error}")
