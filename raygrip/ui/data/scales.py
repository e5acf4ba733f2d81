"""The range of a plot's axis, its ticks, and the text of a value on it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from raygrip.scene.columns import Floats

Ticks = tuple[tuple[float, str], ...]

HUGE = 1e300
"""Larger values count as infinite, so that no range overflows."""
ROUNDING = 1e-9
_DAY = 86400
_TIME_STEPS = [
    (count * seconds, unit, count)
    for unit, seconds, counts in (
        ("us", 1e-6, (1, 2, 5, 10, 20, 50, 100, 200, 500)),
        ("ms", 1e-3, (1, 2, 5, 10, 20, 50, 100, 200, 500)),
        ("s", 1, (1, 2, 5, 10, 15, 30)),
        ("m", 60, (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)),
        ("D", _DAY, (1, 2, 4, 7, 14)),
        ("M", 30.4 * _DAY, (1, 2, 3, 6)),
        ("Y", 365.2 * _DAY, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000)),
    )
    for count in counts
]


@dataclass(frozen=True)
class Scale:
    """An axis of numbers."""

    whole: bool = False

    def ends(
        self, extremes: tuple[float, float], low: float | None = None, high: float | None = None
    ) -> tuple[float, float]:
        """One that is not given follows the data, and moves away if it is too near to the other."""
        start, end = extremes[0] if low is None else low, extremes[1] if high is None else high
        if end - start > max(1e-13 * abs(end), 1 / HUGE):
            return start, end
        middle = start if high is None else end
        room = self._room_around(middle)
        return middle - room * (low is None), middle + room * (high is None)

    def ticks(self, low: float, high: float, most_steps: int) -> Ticks:
        """It takes more steps if it would have only one tick, which tells no scale."""
        for steps in range(most_steps, most_steps + 6):
            step = max(round_step(low, high, steps), self.whole)
            counts = range(math.ceil(low / step - ROUNDING), math.floor(high / step + ROUNDING) + 1)
            if len(counts) > 1:
                break
        size, place = _exponent(max(abs(low), abs(high))), _exponent(step)
        if (size < 6 or place < 3) and size > -5:
            texts = [_trimmed(f"{count * step:.{max(0, -place)}f}") for count in counts]
        else:
            texts = [_scientific(count * step, size - place) for count in counts]
        return tuple((count * step, _signed(text)) for count, text in zip(counts, texts, strict=True))

    def text_of(self, value: float, low: float, high: float) -> str:
        """With enough digits to tell it from its neighbours, however far from zero they are."""
        if self.whole:
            return _signed(f"{value:z.0f}")
        digits = _exponent(max(abs(low), abs(high))) - _exponent(high - low) + 6
        return _signed(f"{value:z.{min(max(digits, 6), 16)}g}")

    def note(self, low: float, high: float) -> str:
        """What the ticks leave unsaid."""
        return ""

    def _room_around(self, value: float) -> float:
        return abs(value) / 2 if abs(value) > 1e-290 else 1.0


@dataclass(frozen=True)
class TimeScale(Scale):
    """An axis of seconds since 1970, by the clock of one time zone. ISO 8601 suits every language."""

    zone: str = ""

    def ticks(self, low: float, high: float, most_steps: int) -> Ticks:
        finer = [step for step in _TIME_STEPS if step[0] * most_steps < high - low]
        for _, unit, count in _TIME_STEPS[len(finer) :: -1]:
            first, last = as_times(np.array([low, high])).astype(f"M8[{unit}]").astype(np.int64).tolist()
            first -= (first + 1970 * (unit == "Y")) % count  # numpy counts years from 1970
            times = np.arange(first, last + 1, count).astype(f"M8[{unit}]")
            ticks = [
                (seconds, text.partition("T")[2] if seconds % _DAY else text.partition("T")[0])
                for seconds, text in zip(as_seconds(times).tolist(), map(str, times), strict=True)
                if low <= seconds <= high
            ]
            if len(ticks) > 1:
                break
        return tuple(ticks)

    def text_of(self, value: float, low: float, high: float) -> str:
        text = _trimmed(str(as_times(np.array(value)))).removesuffix(":00" * (not self.zone))
        return text.removesuffix("T00:00").replace("T", " ") + self.zone

    def note(self, low: float, high: float) -> str:
        """The date, unless there is a midnight to show it."""
        return str(np.datetime64(int(low // _DAY), "D")) if low // _DAY == high // _DAY else ""

    def _room_around(self, value: float) -> float:
        return _DAY


def as_seconds(times: np.ndarray) -> Floats:
    """Of moments since 1970, or of durations. NaT becomes NaN."""
    since = times.astype("M8[us]") - np.datetime64(0, "us") if times.dtype.kind == "M" else times
    return np.asarray(since / np.timedelta64(1, "s"))


def as_times(seconds: Floats) -> np.ndarray:
    return np.asarray(np.round(seconds * 1e6).astype("M8[us]"))


def round_step(low: float, high: float, most_steps: int) -> float:
    """One, two or five times a power of ten."""
    rough = max(high / most_steps - low / most_steps, 1e-305)
    power = 10.0 ** _exponent(rough)
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= 0.99 * rough)


def _exponent(size: float) -> int:
    return math.floor(math.log10(min(size, 1e307)) + ROUNDING)


def _trimmed(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def _scientific(value: float, decimals: int) -> str:
    digits, _, power = f"{value:.{max(decimals, 0)}e}".partition("e")
    return f"{_trimmed(digits)}e{int(power)}" if value else "0"


def _signed(text: str) -> str:
    return text.replace("-", "\N{MINUS SIGN}")
