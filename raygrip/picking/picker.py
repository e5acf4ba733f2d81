"""The frame's picking: one traversal for each pointer, then the events."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from types import MappingProxyType

from raygrip.ecs import Commands, Entity, MessageWriter, Time, World
from raygrip.ecs.errors import raise_first, run_all
from raygrip.feel import Feel

from .events import PointerEvent
from .maps import HoverMap, OverMap, PointerHits, RayMap
from .marks import Marks
from .pointer import CancelInput, Pointer, PointerInput, Sensor
from .pointer_query import PointerQuery
from .press import Hover
from .probes import Probe
from .selections import Selection, SelectionEvent
from .tracker import Tracker
from .traversal import Accepts, Found, Traversals

Inputs = dict[Entity, list[PointerInput]]


class Picker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._trackers: dict[Entity, Tracker] = {}
        self._marks = Marks()

    def pick(
        self,
        world: World,
        pointer_events: MessageWriter[PointerEvent],
        selection_events: MessageWriter[SelectionEvent],
    ) -> None:
        """Work out all of the frame's events, then send them. Errors wait until that is done."""
        queries = world.resource(PointerQuery)
        retained = list(queries._queries)  # with those just removed, which still have events to end
        for query in retained:
            query._begin_frame()
        pointers = dict(iter(world.query(Entity, Pointer)))
        commands = Commands(world)
        with world.read_only("in a pointer query. Use its commands.") as view:
            traversals = Traversals(view, commands)
            self._traverse_all(pointers, traversals)
            inputs = self._take_inputs(pointers)
            events: list[PointerEvent | SelectionEvent] = [*self._events(pointers, inputs, traversals)]
            for selection in (query for query in retained if isinstance(query, Selection)):
                events += selection._events(inputs, traversals.errors)
        queries._queries = list(queries)

        def deliver(event: PointerEvent | SelectionEvent) -> None:
            if event.entity.alive:
                world.send(event)
                if isinstance(event, PointerEvent):
                    pointer_events.send(event)
                else:
                    selection_events.send(event)
                world.trigger(event, event.entity)

        run_all(
            [
                partial(raise_first, traversals.errors),
                commands.apply,
                partial(self._marks.write, self._trackers),
                *(partial(deliver, event) for event in events),
                *(query._warn_if_runaway for query in retained),
            ]
        )

    def _traverse_all(self, pointers: dict[Entity, Pointer], traversals: Traversals) -> None:
        world = self._world
        queries = list(world.resource(PointerQuery))
        probes = {entity: pointer.probe for entity, pointer in pointers.items() if pointer.probe is not None}
        world.resource(RayMap)._values = probes
        found = dict.fromkeys(pointers, Found())
        for entity, probe in probes.items():
            served = [query for query in queries if query._serves(entity, is_pointer=True)]
            found[entity] = traversals.run(entity, probe, served, accepts=pointers[entity].accepts)
        for entity, sensor in world.query(Entity, Sensor):
            served = [query for query in queries if query._serves(entity, is_pointer=False)]
            if served and entity not in pointers and (placed := sensor._in_world(entity)):
                traversals.run(entity, placed, served, hover=False)
        world.resource(PointerHits)._values = {e: tuple(f.visited) for e, f in found.items()}
        world.resource(OverMap)._values = {e: tuple(f.over) for e, f in found.items()}
        world.resource(HoverMap)._values = {e: MappingProxyType(f.hover()) for e, f in found.items()}

    def _take_inputs(self, pointers: dict[Entity, Pointer]) -> Inputs:
        """Those of each pointer that is switched on."""
        inputs = {}
        for entity, pointer in pointers.items():
            given, pointer._inputs = pointer._inputs, []
            if entity in self._trackers and self._trackers[entity].pointer is not pointer:
                given.insert(0, CancelInput())  # for selections, which know a pointer by its entity alone
            if entity in self._world.resource(RayMap):
                inputs[entity] = given
        return inputs

    def _events(
        self, pointers: dict[Entity, Pointer], inputs: Inputs, traversals: Traversals
    ) -> Iterator[PointerEvent]:
        world = self._world
        # A pointer that went, or whose component was replaced, has one last frame switched off.
        kept = {e: tracker for e, tracker in self._trackers.items() if pointers.get(e) is tracker.pointer}
        gone = [tracker for entity, tracker in self._trackers.items() if entity not in kept]
        self._trackers = {e: kept.get(e) or Tracker(e, pointer) for e, pointer in pointers.items()}
        feel, now = world.resource(Feel), world.resource(Time).real_elapsed
        for tracker in gone:
            yield from tracker.leave({})
            yield from tracker.act(None, [], feel, now, lambda _: {})
        for entity, tracker in self._trackers.items():
            yield from tracker.leave(world.resource(HoverMap)[entity])
        for tracker in self._trackers.values():
            yield from tracker.enter()
        for entity, tracker in self._trackers.items():
            hover_of = partial(_hover_of, traversals, entity, tracker.pointer.accepts)
            probe = world.resource(RayMap).get(entity)
            yield from tracker.act(probe, inputs.get(entity, []), feel, now, hover_of)


def _hover_of(traversals: Traversals, pointer: Entity, accepts: Accepts, probe: Probe) -> Hover:
    return traversals.run(pointer, probe, accepts=accepts).hover()
