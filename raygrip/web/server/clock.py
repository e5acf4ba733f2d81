"""Relates a page's clock to ours, which is what tells fresh input from input that was held up."""

import math

DRIFT = 2e-4
"""The most by which two clocks' rates are taken to differ."""


class PageClock:
    """It keeps the round trip that bounds the offset best. Times are in seconds of `time.perf_counter`."""

    def __init__(self) -> None:
        self._offset, self._error, self._measured = 0.0, math.inf, 0.0

    def note(self, asked: float, page_ms: float, answered: float) -> None:
        error = (answered - asked) / 2
        offset = asked + error - page_ms / 1000
        known_error = self._error + (answered - self._measured) * DRIFT
        jumped = abs(offset - self._offset) > error + known_error  # as it does when a headset sleeps
        if error < known_error or jumped:
            self._offset, self._error, self._measured = offset, error, answered

    def to_host(self, page_ms: float, now: float) -> float | None:
        """None before the first round trip. What has arrived cannot be from the future."""
        return None if self._error == math.inf else min(now, page_ms / 1000 + self._offset)
