"""Says once what makes frames late."""

from __future__ import annotations

import logging
from collections import Counter

from raygrip.ecs import World
from raygrip.ecs.errors import describe, unwrap
from raygrip.ecs.timing import DRAWING, OUTSIDE, SlowCall, slow_calls_of
from raygrip.xr import Input

USUAL_HZ = 90.0
SETTLING_FRAMES = 3
"""The first frames of a run build and upload the scene."""
OFTEN = 3
"""How many late frames a function may cause, unless it costs more than two frames at once."""
LASTING = 45
"""By how many a stage's late frames must outnumber those on time. A busy machine causes a few."""

_STAGES = {
    OUTSIDE: "the program's own code between frames",
    DRAWING: "drawing",
    "PreUpdate": "pointing, with its events and their observers",
    "FixedUpdate": "the fixed steps, with physics",
}
_CURES = {
    OUTSIDE: "Move slow work to a thread.",
    DRAWING: "Show less, lower HeadsetOptions.render_scale, or turn Environment.shadows off.",
    "script": "In place of time.sleep, await app.wait(). For slow work, await asyncio.to_thread().",
    "callback": "Make it async, and await asyncio.to_thread() for the slow work.",
}
_USUAL_CURE = "Do less in each frame, or move the work to a thread."

_log = logging.getLogger("raygrip.frames")


class LateFrames:
    def __init__(self) -> None:
        self._frames = self._late = 0
        self._offences: Counter[str] = Counter()
        self._said: set[str] = set()

    def restart(self) -> None:
        self._frames = self._late = 0

    def review(self, world: World) -> None:
        """Run it at the end of each frame. It looks at what has ended since the last time."""
        noted = slow_calls_of(world)
        self._frames, self._late = self._frames + 1, max(0, self._late - 1)
        if noted:
            calls = [noted.popleft() for _ in range(len(noted))]
            if self._frames > SETTLING_FRAMES:
                self._judge(calls, world.resource(Input).display_hz or USUAL_HZ)

    def _judge(self, calls: list[SlowCall], rate_hz: float) -> None:
        stages = [index for index, call in enumerate(calls) if call.what is None]
        if sum(calls[index].seconds for index in stages) * rate_hz <= 1:
            return
        self._late += 2
        end = max(stages, key=lambda index: calls[index].seconds)
        stage, start = calls[end], max((index + 1 for index in stages if index < end), default=0)
        inner = (call for call in calls[start:end] if call.seconds > stage.seconds / 2 and _is_users(call))
        if culprit := next(inner, None):  # the innermost ends first
            what = culprit.what
            name = f"the {culprit.kind} {describe(what) if callable(what) else what}"
            self._offences[name] += 1
            due = self._offences[name] >= OFTEN or culprit.seconds * rate_hz > 2
        else:
            culprit, due = stage, self._late >= LASTING
            name = _STAGES.get(stage.kind, f"the systems of {stage.kind}")
        if due and name not in self._said:
            self._said.add(name)
            _log.warning(
                "raygrip: %s held up a frame for %.0f ms, and %.0f Hz allows %.1f ms in all. %s",
                *(name, culprit.seconds * 1000, rate_hz, 1000 / rate_hz),
                _CURES.get(culprit.kind, _USUAL_CURE),
            )


def _is_users(call: SlowCall) -> bool:
    module = getattr(unwrap(call.what), "__module__", None) if callable(call.what) else ""
    return not str(module).startswith("raygrip.")
