"""Shows a stimulus for an exact number of frames."""

from __future__ import annotations

from dataclasses import dataclass

from raygrip._base import checks
from raygrip.ecs import Entity, World, WorldError
from raygrip.ecs.entity import check_member
from raygrip.xr import Input

from .scheduler import Scripts
from .waits import Wait, named


@dataclass(frozen=True, slots=True)
class Presentation:
    """The timing of a stimulus, as `App.present` returns it. The times are predicted, and not measured."""

    onset_ns: int
    """The display time of the first frame with the stimulus, on the clock of `time.perf_counter_ns`."""
    offset_ns: int
    """The display time of the first frame without the stimulus."""
    seconds: float
    """The duration from onset to offset by `Input.time`, which is exact in tests too."""
    missed_frames: int
    """How many frames were late or not visible during the stimulus. If any were, the times are unreliable."""


class Presenting(list[Entity]):
    """A resource with the stimulus of each running presentation. While it has any, frames put off no text."""


def present(
    world: World, stimulus: Entity | None, frames: int | None, seconds: float | None
) -> Wait[Presentation]:
    if (frames is None) == (seconds is None):
        raise TypeError("Say for how long, with either frames=6 or seconds=0.1.")
    frames = None if frames is None else checks.count(frames, "frames", 1)
    duration = 0.0 if seconds is None else checks.positive(seconds, "seconds")
    if stimulus is not None:
        check_member(world, stimulus, "A stimulus")

    async def present() -> Presentation:
        scripts, on_show = world.resource(Scripts), world.resource(Presenting)
        scripts.check_thread()
        while not world.resource(Input).host_time_ns:  # an asyncio task may be here before the first frame
            await scripts.next_frame()
        if stimulus is None:
            return await _hold(world, None, frames, duration)
        _show(stimulus)
        on_show.append(stimulus)
        collected = False
        try:
            return await _hold(world, stimulus, frames, duration)
        except GeneratorExit:
            collected = True  # the garbage collector must not change the scene
            raise
        finally:
            on_show.remove(stimulus)
            if stimulus.alive and stimulus not in on_show and not collected:
                stimulus.visible = False

    return named("app.present", present())


async def _hold(world: World, stimulus: Entity | None, frames: int | None, seconds: float) -> Presentation:
    """It returns in the first frame that must lack the stimulus, before that is drawn."""
    first = now = world.resource(Input)
    rate_hz, count, missed = first.display_hz, 0, 0
    if rate_hz:
        frames = frames or max(1, round(seconds * rate_hz))
    while True:
        await world.resource(Scripts).next_frame()
        if stimulus is not None and not stimulus.alive:
            raise WorldError(f"{stimulus} was despawned while it was presented. Cancel the script first.")
        before, now = now, world.resource(Input)
        seen = (
            before.displayed and before.focused and before.present and (stimulus is None or stimulus.visible)
        )
        missed += now.missed_frames + (not seen)
        passed = (now.time_ns - first.time_ns) / 1e9
        # The display's frames count, and not the app's, so that a late one does not lengthen the stimulus.
        count = round(passed * rate_hz) if rate_hz else count + 1 + now.missed_frames
        if count >= frames if frames else passed + (now.time - before.time) / 2 >= seconds:
            return Presentation(first.host_time_ns, now.host_time_ns, passed, min(missed, count))


def _show(stimulus: Entity) -> None:
    if stimulus.parent is not None and not stimulus.parent.visible:
        raise WorldError(f"{stimulus} cannot be presented while its parent is hidden. Show that first.")
    stimulus.visible = True
