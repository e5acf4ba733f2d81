"""The frame's picking: one traversal for each pointer, then the events."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import MappingProxyType

from raygrip.ecs import Commands, Entity, MessageWriter, Time, World
from raygrip.ecs.errors import raise_first, run_all
from raygrip.feel import Feel
from raygrip.scene.space import WORLD, space_of
from raygrip.scene.user_space import UserSpace

from .events import PointerEvent
from .maps import HoverMap, OverMap, PointerHits, RayMap
from .marks import Marks
from .pointer import CancelInput, DesktopPointer, Pointer, PointerInput, Sensor
from .pointer_query import PointerQuery
from .press import Hover
from .probes import Hit, Probe
from .queries import RetainedQuery
from .selections import Selection, SelectionEvent
from .tracker import Tracker
from .traversal import Accepts, Traversals

Inputs = dict[Entity, list[PointerInput]]

_NO_HOVER: Hover = MappingProxyType({})


class Picker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._trackers: dict[Entity, Tracker] = {}
        self._marks = Marks()
        self._pointers, self._sensors = world.query(Entity, Pointer), world.query(Entity, Sensor)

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
        pointers = dict(iter(self._pointers))
        commands = Commands(world)
        events: list[PointerEvent | SelectionEvent] = []
        with world.read_only("in a pointer query. Use its commands.") as view:
            traversals = Traversals(view, commands)
            probes, hovers = self._traverse_all(pointers, retained, traversals)
            inputs = self._take_inputs(pointers, probes)
            events += self._events(pointers, probes, hovers, inputs, traversals)
            for query in retained:
                if isinstance(query, Selection):
                    events += query._events(inputs, traversals.errors)
        queries._forget_removed()

        def deliver(event: PointerEvent | SelectionEvent) -> None:
            if event.entity.alive:
                world.send(event)
                if isinstance(event, PointerEvent):
                    pointer_events.send(event)
                else:
                    selection_events.send(event)
                world.trigger(event, event.entity)

        steps: list[Callable[[], object]] = (
            [partial(raise_first, traversals.errors)] if traversals.errors else []
        )
        steps += commands.apply, partial(self._marks.write, self._trackers)
        for event in events:
            steps.append(partial(deliver, event))
        for query in retained:
            if query._ran_away or query._runaway_frames:
                steps.append(query._warn_if_runaway)
        run_all(steps)

    def _traverse_all(
        self, pointers: dict[Entity, Pointer], queries: list[RetainedQuery], traversals: Traversals
    ) -> tuple[dict[Entity, Probe], dict[Entity, Hover]]:
        """Fill the maps, and return each pointer's probe and hover."""
        world = self._world
        probes = {entity: pointer.probe for entity, pointer in pointers.items() if pointer.probe is not None}
        world.resource(RayMap)._values = probes
        visited: dict[Entity, tuple[Hit, ...]] = dict.fromkeys(pointers, ())
        over, hovers = visited.copy(), dict.fromkeys(pointers, _NO_HOVER)
        for entity, probe in probes.items():
            served = [query for query in queries if query._serves(entity, True)]
            found = traversals.run(entity, probe, served, accepts=pointers[entity].accepts)
            visited[entity], over[entity] = tuple(found.visited), tuple(found.over)
            hovers[entity] = MappingProxyType(found.hover)
        for entity, sensor in self._sensors:
            served = [query for query in queries if query._serves(entity, is_pointer=False)]
            if served and entity not in pointers and (placed := sensor._in_world(entity)):
                traversals.run(entity, placed, served, hover=False)
        world.resource(PointerHits)._values = visited
        world.resource(OverMap)._values = over
        world.resource(HoverMap)._values = hovers
        return probes, hovers

    def _take_inputs(self, pointers: dict[Entity, Pointer], probes: dict[Entity, Probe]) -> Inputs:
        """Those of each pointer that is switched on."""
        inputs = {}
        for entity, pointer in pointers.items():
            given = pointer._inputs.copy()
            pointer._inputs.clear()
            if entity in self._trackers and self._trackers[entity].pointer is not pointer:
                given.insert(0, CancelInput())  # for selections, which know a pointer by its entity alone
            if entity in probes:
                inputs[entity] = given
        return inputs

    def _events(
        self,
        pointers: dict[Entity, Pointer],
        probes: dict[Entity, Probe],
        hovers: dict[Entity, Hover],
        inputs: Inputs,
        traversals: Traversals,
    ) -> list[PointerEvent]:
        events: list[PointerEvent] = []
        feel, now = self._world.resource(Feel), self._world.resource(Time).real_elapsed
        before, self._trackers = self._trackers, {}
        for entity, pointer in pointers.items():
            kept = entity in before and before[entity].pointer is pointer
            self._trackers[entity] = before.pop(entity) if kept else Tracker(entity, pointer)
        # A pointer that went, or whose component was replaced, has one last frame switched off.
        for tracker in before.values():
            events += tracker.leave({})
            events += tracker.act(None, [], feel, now, lambda _: {})
        awake = [tracker for entity, tracker in self._trackers.items() if entity in probes or tracker.was_on]
        if user := self._world.get_resource(UserSpace):
            space = user.at_picking = user.now()
            for tracker in awake:
                if desktop := tracker.entity.get(DesktopPointer):
                    tracker.go_along(space_of(desktop.camera))
                else:
                    tracker.go_along(space if space is WORLD or user.carries(tracker.entity) else WORLD)
        for tracker in awake:
            events += tracker.leave(hovers[tracker.entity])
        for tracker in awake:
            events += tracker.enter()
        for tracker in awake:
            entity = tracker.entity
            hover_of = partial(_hover_of, traversals, entity, tracker.pointer.accepts)
            events += tracker.act(probes.get(entity), inputs.get(entity, []), feel, now, hover_of)
        return events


def _hover_of(traversals: Traversals, pointer: Entity, accepts: Accepts, probe: Probe) -> Hover:
    return traversals.run(pointer, probe, accepts=accepts).hover
