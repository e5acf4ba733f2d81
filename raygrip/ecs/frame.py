"""The schedules of one frame, and the loop through them."""

from __future__ import annotations

from enum import Enum
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Final

from .errors import ScheduleError, run_all
from .time import Time
from .timing import SLOW_SECONDS

if TYPE_CHECKING:
    from .world import World


class FrameSchedule(Enum):
    Startup = "once, before the first frame"
    First = "device input arrives"
    PreUpdate = "pointers, picking and their events"
    StateTransition = "requested states take effect"
    FixedUpdate = "once for each fixed step that is due"
    Update = "the app's own work"
    PostUpdate = "what follows from it: scripts, panels that follow, the hands' visuals"
    Last = "the end of the frame"

    __hash__ = object.__hash__  # Enum's own is written in Python, and every frame looks these up

    def __repr__(self) -> str:
        return self.name


Startup: Final = FrameSchedule.Startup
"""The schedule that runs once, before the first frame."""
First: Final = FrameSchedule.First
"""The first schedule of each frame, in which the device's input arrives."""
PreUpdate: Final = FrameSchedule.PreUpdate
"""The schedule in which pointers are updated and their events are sent."""
StateTransition: Final = FrameSchedule.StateTransition
"""The schedule in which requested states take effect."""
FixedUpdate: Final = FrameSchedule.FixedUpdate
"""The schedule that runs once for every `Time.fixed_step`, which is zero or more times in a frame."""
Update: Final = FrameSchedule.Update
"""The schedule for an app's own work in each frame."""
PostUpdate: Final = FrameSchedule.PostUpdate
"""The schedule after `Update`, in which scripts run and panels and the hands' visuals are placed."""
Last: Final = FrameSchedule.Last
"""The last schedule of each frame."""

_EVERY_FRAME = (First, PreUpdate, StateTransition, FixedUpdate, Update, PostUpdate, Last)


class Stage(Enum):
    """The sets of an app's built-in systems, for ordering your own systems before or after them.

    ```python
    def send_goal() -> None: ...


    app.add_systems(rg.ecs.PreUpdate, rg.ecs.group(send_goal).after(rg.Stage.CARRYING))
    ```
    """

    INPUT = "In First, the head and hands follow the input. In Close, presses and grabs are cancelled."
    POINTERS = "In PreUpdate, before PICKING, the hands and the mouse become pointers."
    CARRYING = "In PreUpdate, after PICKING, clutches, held things and push buttons move."
    SCRIPTS = "In PostUpdate, calls from other threads and scripts run. In Close, scripts are cancelled."
    PANELS = "In PostUpdate, widgets tick, and all that follows the user or another thing takes its place."
    HAND_VISUALS = "In PostUpdate, rays, hands and highlights are shown."

    def __repr__(self) -> str:
        return f"Stage.{self.name}"


def check_not_quoted(label: object) -> None:
    """A string would label a schedule of its own, which no frame runs."""
    if isinstance(label, str):
        for name in FrameSchedule.__members__:
            if label.replace("_", "").lower() == name.lower():
                raise ScheduleError(
                    f"No frame runs a schedule labelled {label!r}. Write {name} without quotes."
                )


class StageTimes(dict[str, float]):
    """While it is a resource, it sums the seconds that each of the frame's schedules takes."""

    def __missing__(self, stage: str) -> float:
        return 0.0


def run_frame(world: World, delta_ns: int) -> None:
    time = world.resource(Time)
    if world._started:
        time._advance(delta_ns)
        _expire_messages(world)
    else:
        world.schedule(Startup)._prepare(world)  # a bad graph must not use up Startup's one run
        world._started = True
        time._advance(delta_ns)
        run_all([world._states.enter_initial, partial(world.run_schedule, Startup)])
    if world._structure.changed_elsewhere:
        world._structure.take_changes()
    for rows in tuple(world._structure.gappy):
        rows.close_gaps()
    times, start = world.get_resource(StageTimes), perf_counter()
    for label in _EVERY_FRAME:
        if label is FixedUpdate:
            _run_fixed_steps(world, time)
        elif schedule := world._schedules.get(label):
            schedule.run(world)
        if (end := perf_counter()) - start > SLOW_SECONDS:
            world._slow_calls.note_stage(label.name, start)
        if times is not None:
            times[label.name] += end - start
        start = end


def _expire_messages(world: World) -> None:
    fixed = world._schedules.get(FixedUpdate)
    awaited = fixed._messages_read if fixed else ()
    for kind, queue in world._messages.items():
        if queue._items:
            queue.begin_frame(kind in awaited)


def _run_fixed_steps(world: World, time: Time) -> None:
    fixed = world._schedules.get(FixedUpdate)
    time._in_fixed_step = world._messages.in_fixed_step = True
    try:
        while time._take_fixed_step():
            if fixed:
                for kind in fixed._messages_read:
                    world._messages[kind].fixed_step = world._messages[kind].end
                fixed.run(world)
    finally:
        time._in_fixed_step = world._messages.in_fixed_step = False
