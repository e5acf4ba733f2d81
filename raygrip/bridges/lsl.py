"""Event markers for Lab Streaming Layer, with which EEG and other recordings are aligned."""

from __future__ import annotations

import platform
import time
import zlib
from typing import Any

import raygrip as rg
from raygrip._base import checks
from raygrip._base.extras import missing
from raygrip.ecs import Last, Running, Stage, group
from raygrip.recording import Channels

__all__ = ["Markers"]

LINGER_SECONDS = 0.2
"""liblsl sends from a thread of its own, and drops what is left when an outlet goes."""


class Markers:
    """A Lab Streaming Layer stream of text markers. It needs the extra `lsl`.

    ```py
    markers = Markers(app, "Oddball")
    shown = await app.present(face, frames=6)
    markers.send("face", shown.onset_ns)
    ```

    The stream is on the network while the app is open, except during a replay. If your program restarts with
    the same `name`, a recorder finds the stream again.
    """

    def __init__(self, app: rg.App, name: str = "raygrip") -> None:
        if not isinstance(name, str) or not name:
            raise ValueError(f"A stream of markers needs a name such as 'Oddball', not {name!r}.")
        try:
            import pylsl
        except (ImportError, RuntimeError) as error:  # the latter if it finds no liblsl
            raise ImportError(missing("Lab Streaming Layer", "lsl", "pylsl>=1.18", error)) from None
        self._lsl: Any = pylsl
        self._app, self._name = app, name
        self._outlet: Any = None
        self._closed = False
        self._heard = app.world.resource(Channels).add(f"lsl_{zlib.crc32(name.encode()):08x}", bool)
        app.add_systems(Last, self._listen)
        app.add_systems(rg.Close, group(self._close).after(Stage.SCRIPTS))
        if app.world.get_resource(Running):
            self._open(app.world)
        else:
            app.add_systems(rg.Open, self._open)

    @property
    def connected(self) -> bool:
        """Whether any program is receiving the stream. Markers that are sent before then are lost."""
        return bool(self._heard.latest)

    def send(self, text: str, time_ns: int | None = None) -> None:
        """Send a marker. Any thread may call this.

        `time_ns` is the marker's time on the clock of `time.perf_counter_ns`. It defaults to the predicted
        display time of the current frame.
        """
        if not isinstance(text, str):
            raise TypeError(f"A marker is a string, not {text!r}.")
        moment = self._app.input.host_time_ns if time_ns is None else checks.count(time_ns, "time_ns")
        if (outlet := self._outlet) is not None:
            outlet.push_sample([text], moment / 1e9 + self._clock_offset())

    def _clock_offset(self) -> float:
        """Of three tries the quickest counts, as the thread may be paused between two readings."""
        tries = [(time.perf_counter(), self._lsl.local_clock(), time.perf_counter()) for _ in range(3)]
        before, theirs, after = min(tries, key=lambda each: each[2] - each[0])
        return float(theirs - (before + after) / 2)

    def _open(self, world: rg.World) -> None:
        self._closed = False
        if self._outlet is None and not world.resource(Running).replaying:
            lsl, source = self._lsl, f"raygrip-{platform.node()}-{self._name}"
            self._outlet = lsl.StreamOutlet(
                lsl.StreamInfo(self._name, "Markers", 1, lsl.IRREGULAR_RATE, lsl.cf_string, source)
            )

    def _has_inlet(self) -> bool:
        return self._outlet is not None and bool(self._outlet.have_consumers())

    def _listen(self, world: rg.World) -> None:
        """Through a channel, so that a script that waits for a recorder goes on in a replay too."""
        if self._closed:  # and opened again, which one that was made in mid-run is not told of
            self._open(world)
        if (heard := self._has_inlet()) != self.connected:
            self._heard.put(heard)

    def _close(self) -> None:
        if self._has_inlet():
            time.sleep(LINGER_SECONDS)
        self._outlet, self._heard.latest, self._closed = None, None, True
