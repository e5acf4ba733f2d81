"""A bare world with picking, and short ways to fill it and to read its events."""

import math

from raygrip.ecs import World
from raygrip.feel import Feel
from raygrip.picking import Backends, PickingPlugin, Pointer, PointerEvent, PointerQuery, Ray, SelectionEvent
from raygrip.picking.shapes import ShapeBackend
from raygrip.scene import Mesh, Transform

FORWARD = (0, 0, -1)
SQUARE = Mesh([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)], [(0, 1, 2), (0, 2, 3)])


def ray_at(x, y=0.0):
    return Ray((x, y, 0), FORWARD)


def turned(yaw_deg):
    """A ray from the origin, turned to the right."""
    return Ray((0, 0, 0), (math.sin(math.radians(yaw_deg)), 0, -math.cos(math.radians(yaw_deg))))


def names(hits):
    return [hit.entity.name for hit in hits]


def brief(event):
    return f"{type(event).__name__} {event.entity.name}"


class Rig:
    def __init__(self, plugin=None):
        self.world = World()
        self.world.add_plugin(plugin or PickingPlugin())
        self.queries = self.world.resource(PointerQuery)
        self.backends = self.world.resource(Backends)
        self.shapes = self.world.resource(ShapeBackend)
        self.feel = self.world.resource(Feel)
        self.events = []
        for kind in (PointerEvent, SelectionEvent):
            self.world.observe(self._note, kind)

    def _note(self, on):
        if on.entity is on.original:
            self.events.append(on.event)

    def square(self, name, *components, x=0.0, depth=2.0, size=1.0, parent=None):
        """A square that faces the origin."""
        place = Transform((x, 0, -depth), scale=size)
        return self.world.spawn(SQUARE, place, *components, name=name, parent=parent)

    def row(self, count):
        """Squares named "1", "2" and so on, that many metres away."""
        return [self.square(str(depth), depth=depth) for depth in range(1, count + 1)]

    def pointer(self, probe=None, name="pointer"):
        """The entity and its component."""
        entity = self.world.spawn(Pointer(probe or ray_at(0)), name=name)
        return entity, entity[Pointer]

    def step(self, seconds=1 / 90):
        """Run a frame, and return its events in brief. `events` has them in full."""
        self.events = []
        self.world.step(seconds)
        return [brief(event) for event in self.events]

    def only(self, kind):
        (event,) = [event for event in self.events if type(event) is kind]
        return event

    def cast(self, probe):
        return list(self.backends.cast(probe))
