"""The frame's picking: one traversal for each pointer, then the events."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from types import MappingProxyType

from raygrip.ecs import Commands, Entity, Time, World, WorldView
from raygrip.ecs.errors import run_all
from raygrip.feel import Feel

from .backends import Backends
from .components import DEFAULT_PICKABLE, Hovered, Pickable, Pressed
from .events import PointerEvent
from .maps import HoverMap, OverMap, PointerHits, RayMap
from .pointer import Pointer, PointerButton, PointerInput, Sensor
from .pointer_query import PointerQuery
from .press import Hover
from .probes import Hit, Probe
from .queries import QueryRun
from .selections import Selection, SelectionEvent
from .tracker import Tracker

Accepts = Callable[[Entity], bool] | None


class Picker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._trackers: dict[Entity, Tracker] = {}
        self._marks: dict[type, dict[Entity, object]] = {Hovered: {}, Pressed: {}}

    def pick(self, world: World) -> None:
        queries = world.resource(PointerQuery)
        retained = list(queries._queries)
        for query in retained:
            query._begin_frame()
        pointers = dict(iter(world.query(Entity, Pointer)))
        commands = Commands(world)
        with world.read_only("in a pointer query. Use its commands.") as view:
            self._traverse_all(pointers, view, commands)
            ranked = {query: query._rank() for query in retained if isinstance(query, Selection)}
        # Nothing below runs users' code until the events are all known, so no state is left half changed.
        inputs = {}
        for entity, pointer in pointers.items():
            given, pointer._inputs = pointer._inputs, []
            if entity in world.resource(RayMap):
                inputs[entity] = given
        events: list[PointerEvent | SelectionEvent] = [*self._pointer_events(pointers, inputs)]
        for selection, members in ranked.items():
            events += selection._events({} if selection._removed else members, inputs)
        queries._queries = list(queries)
        run_all([commands.apply, self._write_marks, *(partial(self._deliver, event) for event in events)])

    def _traverse_all(self, pointers: dict[Entity, Pointer], view: WorldView, commands: Commands) -> None:
        queries = list(view.resource(PointerQuery))
        probes = {entity: pointer.probe for entity, pointer in pointers.items() if pointer.probe is not None}
        view.resource(RayMap)._values = probes
        visited, over = {}, {}
        for entity, pointer in pointers.items():
            visited[entity] = over[entity] = tuple[Hit, ...]()
            if entity in probes:
                runs = [QueryRun(query) for query in queries if query._serves(entity, is_pointer=True)]
                walk = _Traversal(view, probes[entity], pointer.accepts)
                visited[entity] = walk.run(entity, runs, commands)
                over[entity] = tuple(walk.over)
        for entity, sensor in view.query(Entity, Sensor):
            runs = [QueryRun(query) for query in queries if query._serves(entity, is_pointer=False)]
            if runs and entity not in pointers and (probe := sensor._in_world(entity)):
                _Traversal(view, probe, None, for_hover=False).run(entity, runs, commands)
        view.resource(PointerHits)._values = visited
        view.resource(OverMap)._values = over
        view.resource(HoverMap)._values = {
            entity: MappingProxyType(_hoverable(hits)) for entity, hits in over.items()
        }

    def _pointer_events(
        self, pointers: dict[Entity, Pointer], inputs: dict[Entity, list[PointerInput]]
    ) -> Iterable[PointerEvent]:
        world = self._world
        # A pointer that went, or whose component was replaced, has one last frame switched off.
        gone = [
            tracker
            for entity, tracker in self._trackers.items()
            if pointers.get(entity) is not tracker.pointer
        ]
        kept = {tracker.entity: tracker for tracker in self._trackers.values() if tracker not in gone}
        self._trackers = {
            entity: kept.get(entity) or Tracker(entity, pointer) for entity, pointer in pointers.items()
        }
        feel, now = world.resource(Feel), world.resource(Time).real_elapsed
        for tracker in gone:
            yield from tracker.leave({})
            yield from tracker.act(None, [], feel, now, lambda _: {})
        for entity, tracker in self._trackers.items():
            yield from tracker.leave(world.resource(HoverMap)[entity])
        for tracker in self._trackers.values():
            yield from tracker.enter()
        for entity, tracker in self._trackers.items():
            hover_of = partial(self._hover_of, entity, tracker.pointer.accepts)
            yield from tracker.act(
                world.resource(RayMap).get(entity), inputs.get(entity, []), feel, now, hover_of
            )

    def _hover_of(self, pointer: Entity, accepts: Accepts, probe: Probe) -> Hover:
        walk = _Traversal(self._world, probe, accepts)
        walk.run(pointer, [], Commands(self._world))
        return _hoverable(walk.over)

    def _write_marks(self) -> None:
        # For each entity: all the pointers, and those among them that are direct, or selecting.
        hovered: dict[Entity, tuple[set[Entity], set[Entity]]] = {}
        pressed: dict[Entity, tuple[set[Entity], set[Entity]]] = {}
        for pointer, tracker in self._trackers.items():
            for entity in tracker.entered:
                _count(hovered, entity, pointer, entity in tracker.hover)
            for button, press in tracker.presses.items():
                for entity in (
                    ancestor for contact in press.contacts for ancestor in contact.entity.lineage()
                ):
                    _count(pressed, entity, pointer, button is PointerButton.SELECT)
        changes = []
        for kind, sets in ((Hovered, hovered), (Pressed, pressed)):
            before = self._marks[kind]
            marks = self._marks[kind] = {
                e: kind(frozenset(every), frozenset(some)) for e, (every, some) in sets.items()
            }
            changes += [partial(_mark, entity, kind, None) for entity in before if entity not in marks]
            changes += [
                partial(_mark, entity, kind, mark)
                for entity, mark in marks.items()
                if before.get(entity) != mark
            ]
        run_all(changes)

    def _deliver(self, event: PointerEvent | SelectionEvent) -> None:
        if event.entity.alive:
            self._world.send(event)
            self._world.trigger(event, event.entity)


class _Traversal:
    """Goes front to back for as long as hover, or any query, wants more."""

    def __init__(self, world: WorldView, probe: Probe, accepts: Accepts, for_hover: bool = True) -> None:
        self._world = world
        self._stream = world.resource(Backends).cast(probe)
        self._accepts = accepts
        self._blocked = not for_hover
        self.over: list[Hit] = []

    def run(self, source: Entity, runs: list[QueryRun], commands: Commands) -> tuple[Hit, ...]:
        visited = []
        stream = self._stream
        while runs or not self._blocked:
            if self._blocked:
                stream.limit = min(stream.limit, max(run.reach for run in runs))
            if (hit := next(stream, None)) is None:
                break
            visited.append(hit)
            if not self._blocked and (self._accepts is None or self._accepts(hit.entity)):
                self.over.append(hit)
                self._blocked = (hit.entity.get(Pickable) or DEFAULT_PICKABLE).blocks
            runs = [run for run in runs if run.offer(source, hit, self._world, commands)]
        for run in runs:
            run.exhausted()
        return tuple(visited)


def _hoverable(over: Iterable[Hit]) -> dict[Entity, Hit]:
    hover: dict[Entity, Hit] = {}
    for hit in over:
        if (hit.entity.get(Pickable) or DEFAULT_PICKABLE).hoverable:
            hover.setdefault(hit.entity, hit)
    return hover


def _count(
    sets: dict[Entity, tuple[set[Entity], set[Entity]]], entity: Entity, pointer: Entity, special: bool
) -> None:
    every, some = sets.setdefault(entity, (set(), set()))
    every.add(pointer)
    if special:
        some.add(pointer)


def _mark(entity: Entity, kind: type, mark: object | None) -> None:
    if entity.alive and mark is None:
        entity.remove(kind)
    elif entity.alive:
        entity.insert(mark)
