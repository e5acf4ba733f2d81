"""Queries, spawning and memory, beside esper."""

import gc
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import esper

import raygrip as rg
from raygrip.testing import Driver

from .harness import Row, agree, medians
from .scene import COUNT, Layout


@dataclass(slots=True)
class Position:
    x: float


@dataclass(slots=True)
class Velocity:
    x: float


class Unrelated: ...


def query_rows(world: rg.World, scale: int) -> Iterator[Row]:
    """The loops only unpack their rows, as any work in them would hide the difference."""

    def ours() -> None:
        for _position, _velocity in world.query(Position, Velocity):
            pass

    def theirs() -> None:
        for _entity, (_position, _velocity) in esper.get_components(Position, Velocity):
            pass

    def ours_after_spawn() -> None:
        world.spawn(Unrelated())
        ours()

    def theirs_after_spawn() -> None:
        esper.create_entity(Unrelated())
        theirs()

    a, b = medians(ours, theirs, rounds=200 // scale, repeat=3)
    yield Row("A two-component query over 10,000", a, "esper", b, 1)
    a, b = medians(ours_after_spawn, theirs_after_spawn, rounds=40 // scale, repeat=3)
    yield Row("That query after one unrelated spawn", a, "esper", b, 0.3)


def spawn_row(world: rg.World, scale: int) -> Row:
    """raygrip keeps the query above up to date meanwhile. esper leaves that to its next use, untimed."""
    pairs = [(Position(n), Velocity(1)) for n in range(1000 * scale)]

    def ours() -> None:
        for entity in [world.spawn(position, velocity) for position, velocity in pairs]:
            entity.despawn()
        world.step()  # which lets go of the record of removals

    def theirs() -> None:
        for entity in [esper.create_entity(position, velocity) for position, velocity in pairs]:
            esper.delete_entity(entity, immediate=True)

    a, b = medians(ours, theirs, rounds=200 // scale)
    return Row("Spawn and despawn 1,000", a, "esper", b, 2)


def check_rows(world: rg.World) -> None:
    agree(
        "the query's rows",
        sorted((p.x, v.x) for p, v in world.query(Position, Velocity)),
        sorted((p.x, v.x) for _, (p, v) in esper.get_components(Position, Velocity)),
    )


def bytes_kept(work: Callable[[], object]) -> int:
    """What Python and numpy allocate in it and still hold afterwards."""
    gc.collect()
    tracemalloc.start()
    try:
        work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def memory_rows(scale: int) -> Iterator[Row]:
    """The components count too."""
    world, layout = rg.World(), Layout(scale)
    world.query(Position, Velocity)
    kept = bytes_kept(lambda: [world.spawn(Position(0), Velocity(1)) for _ in range(layout.count)])
    yield Row("Memory of an entity with two components", kept / layout.count, unit="bytes")

    app = rg.App()
    first = app.spawn(layout.mesh, rg.Transform((0, 1.6, -2)))  # so that the mesh's own tree does not count
    with Driver(app, drawing="lists") as user:

        def spawn_and_draw() -> None:
            layout.spawn(app)
            user.step(3)

        kept = bytes_kept(spawn_and_draw)
        first.despawn()
        agree("they are drawn", user.draw_stats.instances > layout.count / 50, True)
        agree("they are picked", any(next(app.raycast(*ray), None) for ray in layout.rays), True)
    yield Row("Memory of a drawn, pickable entity", kept / layout.count, unit="bytes")


def rows(scale: int) -> Iterator[Row]:
    world = rg.World()
    esper.clear_database()
    for number in range(COUNT * scale):
        world.spawn(Position(number), Velocity(1))
    for number in range(COUNT * scale):
        esper.create_entity(Position(number), Velocity(1))
    yield from query_rows(world, scale)
    yield spawn_row(world, scale)
    check_rows(world)
    esper.clear_database()
    yield from memory_rows(scale)
