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
"""The set, in `PreUpdate`, in which pointers are cast and their events sent. Move pointers before it."""


class PickingPlugin:
    """Pointers, backends and queries. Every `App` has it."""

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
