"""Shows the simulator's hints, and explains late frames to whoever is watching."""

from raygrip.devices.simulator.hints import Hints
from raygrip.ecs import First, Open, Running, World
from raygrip.ecs.life import Closed, Draw
from raygrip.xr import Input

from .empty_view import explain_if_empty
from .frame_times import FrameTimes
from .help_bar import HelpBar
from .late_frames import LateFrames

LOOK_AROUND_SECONDS = 2.0
"""When it is checked that something is in view."""


class DevtoolsPlugin:
    def build(self, world: World) -> None:
        self._help, self._times = HelpBar(world), FrameTimes(world)
        self._late = LateFrames()
        self._looked = False
        world.add_systems(Open, self._start)
        world.add_systems(Closed, self._stop)

    def _start(self, world: World) -> None:
        if world.resource(Running).live:
            self._late.restart()
            world.add_systems(Draw, self._late.review)
        if world.get_resource(Hints):  # so that no other device's frames pay for it
            self._looked = False
            world.add_systems(First, self._show_hints)

    def _show_hints(self, world: World) -> None:
        hints = world.resource(Hints)
        controls = hints.controls if hints.steerable else ()
        self._help.show(controls)
        self._times.show(hints.frame_times)
        if not self._looked and controls and world.resource(Input).time >= LOOK_AROUND_SECONDS:
            self._looked = True
            explain_if_empty(world)

    def _stop(self, world: World) -> None:
        world.remove_resource(Hints)
        if self._late.review in world.schedule(Draw):
            world.schedule(Draw).remove(self._late.review)
        if self._show_hints in world.schedule(First):
            world.schedule(First).remove(self._show_hints)
            self._help.show(())
            self._times.show(False)
