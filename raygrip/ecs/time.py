"""The world's clocks."""

from raygrip._base.checks import number, positive

SECOND = 1_000_000_000
MAX_DELTA_NS = SECOND // 4


class Time:
    """The resource that holds the world's clock.

    `delta` and `elapsed` follow `speed` and `paused`, and advance by at most 0.25 s in a frame. In
    `FixedUpdate` they advance by the fixed step. Time is counted in whole nanoseconds, so long runs do not
    drift.

    ```python
    def report(time: rg.Res[rg.Time]) -> None:
        print(time.frame, time.elapsed)


    app.add_systems(rg.Update, report)
    ```
    """

    __slots__ = (
        "_delta",
        "_elapsed",
        "_fixed_elapsed",
        "_fixed_step",
        "_frame",
        "_in_fixed_step",
        "_real_delta",
        "_real_elapsed",
        "_speed",
        "paused",
    )

    def __init__(self) -> None:
        self.paused = False
        """Whether `elapsed` stands still and `delta` is zero."""
        self._speed = 1.0
        self._frame = self._delta = self._elapsed = self._real_delta = self._real_elapsed = 0
        self._fixed_step = SECOND // 64
        self._fixed_elapsed = 0
        self._in_fixed_step = False

    @property
    def delta(self) -> float:
        """Seconds since the last frame."""
        return (self._fixed_step if self._in_fixed_step else self._delta) / SECOND

    @property
    def elapsed(self) -> float:
        """Seconds since the start, scaled by `speed` and without pauses."""
        return (self._fixed_elapsed if self._in_fixed_step else self._elapsed) / SECOND

    @property
    def real_delta(self) -> float:
        """Seconds since the last frame on the device's clock, whatever `speed` and `paused` are."""
        return self._real_delta / SECOND

    @property
    def real_elapsed(self) -> float:
        """Seconds since the start on the device's clock, whatever `speed` and `paused` are."""
        return self._real_elapsed / SECOND

    @property
    def frame(self) -> int:
        """How many frames have begun."""
        return self._frame

    @property
    def speed(self) -> float:
        """How many seconds pass in one real second."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = number(speed, "Time.speed", low=0)

    @property
    def fixed_step(self) -> float:
        """Seconds between runs of `FixedUpdate`: 1/64 unless set, and at least a microsecond."""
        return self._fixed_step / SECOND

    @fixed_step.setter
    def fixed_step(self, seconds: float) -> None:
        self._fixed_step = round(
            number(positive(seconds, "Time.fixed_step"), "Time.fixed_step", 1e-6) * SECOND
        )

    @property
    def fixed_fraction(self) -> float:
        """How far the frame is into the next fixed step, from 0 to 1, for interpolation."""
        return (self._elapsed - self._fixed_elapsed) / self._fixed_step

    def _advance(self, real_delta: int) -> None:
        self._frame += 1
        self._real_delta = real_delta
        self._real_elapsed += real_delta
        self._delta = 0 if self.paused else min(round(real_delta * self._speed), MAX_DELTA_NS)
        self._elapsed += self._delta

    def _take_fixed_step(self) -> bool:
        due = self._elapsed - self._fixed_elapsed >= self._fixed_step
        if due:
            self._fixed_elapsed += self._fixed_step
        return due
