"""Sends the mixed sound to the page that acts.

A message is its kind and its block's number, as two little-endian 32-bit numbers, and then 16-bit stereo
samples. Silent blocks are left out. No message depends on another, so a page can join at any time.
"""

from __future__ import annotations

import struct
import threading
import time

import numpy as np

from raygrip.audio.mixer import Mixer
from raygrip.audio.samples import RATE_HZ

from .server.seat import Seat

KIND = 2
BLOCK = RATE_HZ // 50
MOST_BEHIND = 10
"""After a longer stall of this process, the blocks that were missed are skipped."""


class PageSpeaker:
    """It has a thread, so that sound goes on through a long frame or a notebook's busy cell."""

    failure: str | None = None

    def __init__(self, mixer: Mixer, seat: Seat) -> None:
        self._mixer, self._seat = mixer, seat
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="raygrip sound", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        start, number, period = time.perf_counter(), 0, BLOCK / RATE_HZ
        while not self._closing.wait(max(0, start + number * period - time.perf_counter())):
            if (behind := int((time.perf_counter() - start) / period) - number) > MOST_BEHIND:
                self._mixer.skip(behind * BLOCK)
                number += behind
            self._send(number)
            number += 1

    def _send(self, number: int) -> None:
        listener = self._seat.holder
        if listener is None or not listener.has_room_for_sound:
            self._mixer.skip(BLOCK)
        elif (samples := np.rint(self._mixer.render(BLOCK) * 32767).astype("<i2")).any():
            listener.send(struct.pack("<II", KIND, number % 2**32) + samples.tobytes())
