"""The plugin that lets a world load model files."""

from raygrip.ecs import World

from .formats import add_formats
from .loader import Loader
from .model_file import Readers


class LoadingPlugin:
    """Inserts the resources `Loader` and `Readers`, with the readers of the built-in formats."""

    def build(self, world: World) -> None:
        add_formats(world.insert_resource(Readers()))
        world.insert_resource(Loader(world))
