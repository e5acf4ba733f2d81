"""Things that go back to their place when they are let go."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from raygrip._base import checks
from raygrip.ecs import Add, Component, Entity, On, Time, With, World
from raygrip.scene import Transform

from . import sockets
from .grab import Grabbable, Guided, Held, LeftHands


@dataclass(frozen=True, slots=True)
class FliesHome(Component):
    """A component that makes a dropped entity glide back home, unless a socket takes it.

    Home is the `Transform` that the entity had when this was inserted. Insert it again to set a new home.
    """

    seconds: float = 0.4
    """How long the flight takes."""
    requires = (Transform, Grabbable)

    def __post_init__(self) -> None:
        checks.positive(self.seconds, "The seconds of a flight home")

    def on_insert(self, entity: Entity) -> None:
        entity.insert(_Home(entity[Transform].copy(), self.seconds))

    def on_remove(self, entity: Entity) -> None:
        entity.remove(_Home, Flight)


@dataclass(frozen=True, slots=True)
class _Home:
    place: Transform
    seconds: float


@dataclass(slots=True)
class Flight:
    start: Transform
    elapsed: float = 0.0


def take_off(on: On[LeftHands]) -> None:
    thing = on.event.thing
    # A handle's pose belongs to its value.
    if _Home in thing and Transform in thing and sockets.Socketed not in thing and Guided not in thing:
        thing.insert(Flight(thing[Transform].copy()))


def stop_when_caught(on: Annotated[On[Add[Held, sockets.Socketed]], With[Flight]]) -> None:
    on.entity.remove(Flight)


def fly(world: World) -> None:
    for entity, flight, home, transform in world.query(Entity, Flight, _Home, Transform):
        flight.elapsed += world.resource(Time).real_delta
        time = min(1.0, flight.elapsed / home.seconds)
        share, start, end = time * time * (3 - 2 * time), flight.start, home.place
        transform.position = end.position.lerp(start.position, 1 - share)
        transform.rotation = end.rotation.slerp(start.rotation, 1 - share)
        transform.scale = end.scale.lerp(start.scale, 1 - share)
        if time == 1:
            entity.remove(Flight)
            sockets.offer(entity)
