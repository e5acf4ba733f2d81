"""Makes controllers vibrate."""

from dataclasses import dataclass

from raygrip._base import checks

from .input import SIDES, Side


@dataclass(frozen=True, slots=True)
class Pulse:
    """One vibration of a controller."""

    side: Side
    amplitude: float
    seconds: float


class Haptics:
    """The resource that makes controllers vibrate.

    ```python
    app.world.resource(rg.xr.Haptics).vibrate("right", amplitude=0.8, seconds=0.1)
    ```
    """

    def __init__(self) -> None:
        self._pulses: dict[Side, Pulse] = {}

    def vibrate(self, side: Side, amplitude: float = 0.5, seconds: float = 0.05) -> None:
        """Vibrate the "left" or "right" controller, with an amplitude from 0 to 1.

        A new pulse replaces one that is in progress. Of several pulses in one frame, the strongest is sent.
        """
        checks.one_of(side, SIDES, "side")
        pulse = Pulse(
            side, checks.number(amplitude, "amplitude", 0, 1), checks.number(seconds, "seconds", 0, 3600)
        )
        if side not in self._pulses or pulse.amplitude >= self._pulses[side].amplitude:
            self._pulses[side] = pulse

    def _take(self) -> tuple[Pulse, ...]:
        pulses, self._pulses = self._pulses, {}
        return tuple(pulses.values())
