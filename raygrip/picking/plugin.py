"""Puts picking into a world."""

from typing import Final

from raygrip.ecs import PreUpdate, World, group
from raygrip.feel import Feel

from .backends import Backends
from .maps import HoverMap, OverMap, PointerHits, RayMap
from .modality import Modality
from .picker import Picker
from .pointer_query import PointerQuery
from .raycasting import Raycaster
from .shapes import ShapeBackend

PICKING: Final = "picking"
"""The set of systems in `PreUpdate` that finds hits and sends pointer events.

Move your pointers before it.
"""


class PickingPlugin:
    """The plugin that adds picking to a world. Every `App` already has it."""

    def build(self, world: World) -> None:
        """Called by `World.add_plugin`."""
        if world.get_resource(Feel) is None:
            world.insert_resource(Feel())
        for resource in (RayMap(), PointerHits(), OverMap(), HoverMap(), PointerQuery(), Modality()):
            world.insert_resource(resource)
        backends, shapes = world.insert_resource(Backends(world)), world.insert_resource(ShapeBackend(world))
        backends.add(shapes)
        world.insert_resource(Raycaster(backends, shapes))
        world.add_systems(PreUpdate, group(Picker(world).pick).in_set(PICKING))
