"""Help for a ray that is held in a hand."""

from __future__ import annotations

import math
from collections import deque

from raygrip.feel import Feel
from raygrip.scene import Quat, Vec3

from .probes import Ray

SPEED_CUTOFF_HZ = 1.0
PULL_PAUSE = 0.04
"""A trigger that has not risen for this long is at rest. Some report less often than frames come."""
DELIBERATE_DEG = 5.0
"""A ray that turned further than this during a pull was meant to."""
FADE = 0.06
"""After a release, the correction fades with this time constant."""

_NO_TURN = Quat()


class AimHelp:
    """A filter that steadies a hand's ray. Use one for each pointer of your own.

    It smooths tremor, and undoes the dip that pulling the trigger causes. The correction made at a press is
    kept until the release, so that the ray then follows the hand.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget earlier rays, for example after a loss of tracking."""
        self._raw: Vec3 | None = None
        self._smooth = self._velocity = Vec3()
        self._correction = _NO_TURN
        self._pull_so_far: deque[tuple[float, Vec3]] = deque()
        self._now = self._rose_at = self._pull = 0.0
        self._held = False

    def steady(self, ray: Ray, pull: float, held: bool, seconds: float, feel: Feel) -> Ray:
        """Return the corrected ray for this frame.

        `pull` is the trigger's value from 0 to 1, `held` says whether it is pressed, and `seconds` is the
        time since the last frame.
        """
        if not feel.aim_help:
            self.reset()
            return ray
        self._now += seconds
        smooth = self._filter(ray.direction, seconds, feel)
        if not held and not self._held:
            if self._correction is not _NO_TURN:
                self._correction = self._correction.slerp(_NO_TURN, 1 - math.exp(-seconds / FADE))
                if self._correction.w > 1 - 1e-10:
                    self._correction = _NO_TURN
            self._note_pull(self._corrected(smooth), pull, feel)
        elif not self._held:
            self._rewind(smooth, feel)
        self._held, self._pull = held, pull
        return Ray(ray.origin, self._corrected(smooth), ray.length)

    def _corrected(self, direction: Vec3) -> Vec3:
        return direction if self._correction is _NO_TURN else self._correction * direction

    def _filter(self, raw: Vec3, seconds: float, feel: Feel) -> Vec3:
        """The one-euro filter of Casiez, Roussel and Vogel, with a bound on its lag."""
        if self._raw is None or seconds <= 0:
            self._raw = self._smooth = raw
            return raw
        self._velocity = self._velocity.lerp((raw - self._raw) / seconds, _weight(SPEED_CUTOFF_HZ, seconds))
        self._raw = raw
        cutoff = feel.smoothing_hz + feel.smoothing_beta * self._velocity.length
        lag = (self._smooth - raw) * (1 - _weight(cutoff, seconds))
        most = math.radians(min(feel.smoothing_lag_deg, 30))
        if (length := lag.length) > most:
            lag, length = lag * (most / length), most
        self._smooth = (raw + lag).normalized() if length > 1e-6 else raw
        return self._smooth

    def _note_pull(self, direction: Vec3, pull: float, feel: Feel) -> None:
        if pull > self._pull:
            self._rose_at = self._now
        elif pull < self._pull or pull == 0 or self._now - self._rose_at > PULL_PAUSE:
            self._pull_so_far.clear()
        self._pull_so_far.append((self._now, direction))
        while self._now - self._pull_so_far[0][0] > feel.pull_rewind:
            self._pull_so_far.popleft()

    def _rewind(self, smooth: Vec3, feel: Feel) -> None:
        # With only the resting sample, the button went down at once, so there was no pull to undo.
        if len(self._pull_so_far) > 1:
            recent = [aim for time, aim in self._pull_so_far if self._now - time <= feel.pull_rewind]
            if recent and recent[0].angle_deg(smooth) <= DELIBERATE_DEG:
                self._correction = Quat.between(smooth, recent[0])
        self._pull_so_far.clear()


def _weight(cutoff_hz: float, seconds: float) -> float:
    turn = 2 * math.pi * cutoff_hz * seconds
    return turn / (turn + 1)
