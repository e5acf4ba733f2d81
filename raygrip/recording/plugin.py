"""Lets a world record its input."""

from raygrip.ecs import First, World
from raygrip.ecs.life import Closed

from .channels import Channels
from .recorder import Recorders


class RecordingPlugin:
    def build(self, world: World) -> None:
        world.add_systems(First, world.insert_resource(Channels(world))._deliver)
        world.insert_resource(Recorders(world))
        world.add_systems(Closed, stop_recording)  # after Close, so that the file has what closing leads to


def stop_recording(world: World) -> None:
    recorders = world.resource(Recorders)
    recorders.replayed = world.resource(Channels)._recorded = None
    recorders.stop()
