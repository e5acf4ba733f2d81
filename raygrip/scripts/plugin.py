"""Puts scripts and calls from other threads into a world's frames."""

from raygrip.ecs import PostUpdate, World

from .calls import Calls
from .scheduler import Scripts
from .tweens import Tweened


class ScriptsPlugin:
    """Add it before whatever in `PostUpdate` should see what scripts did."""

    def build(self, world: World) -> None:
        scripts = world.insert_resource(Scripts(world))
        world._observers.take_result = scripts.start_if_awaitable
        world.insert_resource(Calls(scripts))
        world.insert_resource(Tweened())
        world.add_systems(PostUpdate, run_scripts)


def run_scripts(world: World) -> None:
    world.resource(Calls).run()
    world.resource(Scripts).run()
