"""Puts scripts and calls from other threads into a world's frames."""

from raygrip.ecs import Close, Open, PostUpdate, Stage, World, group
from raygrip.ecs.life import Closed
from raygrip.ecs.observers import hand_results_to

from .calls import Calls
from .presenting import Presenting
from .scheduler import Scripts
from .tweens import Tweened


class ScriptsPlugin:
    def build(self, world: World) -> None:
        scripts = world.insert_resource(Scripts(world))
        hand_results_to(world, scripts.start_if_awaitable)
        world.insert_resource(Calls(scripts))
        world.insert_resource(Tweened())
        world.insert_resource(Presenting())
        world.add_systems(PostUpdate, group(run_scripts).in_set(Stage.SCRIPTS))
        world.add_systems(Open, open_calls)
        world.add_systems(Close, group(scripts.close).in_set(Stage.SCRIPTS).after(Stage.INPUT))
        world.add_systems(Closed, scripts.close, close_calls)  # for those that a closed app was given


def open_calls(world: World) -> None:
    world.resource(Calls).open()


def run_scripts(world: World) -> None:
    world.resource(Calls).run()
    world.resource(Scripts).run()


def close_calls(world: World) -> None:
    world.resource(Calls).close()
