"""Random changes, made in every way there is, must leave the world as they leave a naive model."""

import itertools
from contextlib import contextmanager, suppress
from functools import partial
from typing import Annotated

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from raygrip.ecs import (
    Add,
    Added,
    Changed,
    Commands,
    Despawn,
    Discard,
    Entity,
    Insert,
    On,
    Query,
    Remove,
    Removed,
    With,
    Without,
    World,
    WorldError,
)

from .model import Change, Model
from .parts import A, B, C, Ping, schedule_of

PATTERNS = {pattern.__name__: pattern for pattern in (Add, Insert, Discard, Remove, Despawn)}
FILTERS = [((), ()), ((A,), ()), ((A, B), ()), ((B,), (C,)), ((), (A,))]  # required, excluded
VERBS = ["spawn", "spawn", "insert", "keep", "remove", "reparent", "despawn"]

kinds = st.sampled_from([(A,), (B,), (C,), (A, B), (B, A), (C, A), (A, B, C), ()])
picks = st.integers(0, 23)
sketches = st.tuples(st.sampled_from(VERBS), picks, picks, kinds)
batches = st.lists(sketches, min_size=1, max_size=3)


class WorldAgainstModel(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world, self.model = World(), Model()
        self.handles = {}
        self.numbers = itertools.count()
        self.events = []
        self.watcher = schedule_of(self.watch)
        self.watched_up_to = 0
        for name, pattern in PATTERNS.items():
            self.world.observe(partial(self.record, name), pattern)

    def record(self, name, on):
        self.handles[int(on.entity.name)] = on.entity  # in case a consequence makes spawn() raise
        self.events.append((name, int(on.entity.name), on.event.components, values_of(on.entity)))

    def watch(
        self,
        added: Annotated[Query[Entity], Added[A]],
        changed: Annotated[Query[Entity], Changed[A]],
        removed: Removed[A],
    ):
        self.seen = [sorted(numbers_of(entities)) for entities in (added, changed, removed)]

    def plan(self, sketch):
        """Aim at the living, and at the latest entity to have gone."""
        verb, subject, parent, kinds = sketch
        pool = [*self.model.values, *[n for n in self.handles if n not in self.model.values][-1:]]
        number = next(self.numbers)
        parent = None if parent % 4 == 3 else pool[parent % len(pool)]
        return Change(verb, number if verb == "spawn" else pool[subject % len(pool)], parent, kinds, number)

    def ask(self, change, commands=None):
        """Ask the real world for the change, through commands if there are any."""
        parent = self.handles.get(change.parent)
        values = [kind(change.value) for kind in change.kinds]
        if change.verb == "spawn":
            maker = commands or self.world
            self.handles[change.subject] = maker.spawn(values, name=str(change.subject), parent=parent)
            return
        entity = self.handles[change.subject]
        subject = commands.entity(entity) if commands else entity
        match change.verb:
            case "insert" | "keep":
                subject.insert(values, overwrite=change.verb == "insert")
            case "remove":
                subject.remove(*change.kinds)
            case "despawn":
                subject.despawn()
            case "reparent" if commands:
                subject.set_parent(parent)
            case "reparent":
                subject.parent = parent

    @contextmanager
    def as_the_model_does(self, changes, stale=False):
        """The block must raise just when it uses a stale handle or the model refuses a parent cycle."""
        refusals = self.model.refusals
        for change in changes:
            self.model.apply(change)
        if stale or self.model.refusals > refusals:
            with pytest.raises(WorldError, match="is gone" if stale else "own ancestor"):
                yield
        else:
            yield

    def at_once(self, sketch):
        change = self.plan(sketch)
        with self.as_the_model_does([change], not self.model.can_take(change) and change.verb != "despawn"):
            self.ask(change)

    @initialize(others=st.lists(st.tuples(st.just("spawn"), picks, picks, kinds), min_size=3, max_size=6))
    def populate(self, others):
        first = Change("spawn", next(self.numbers), None, (A,), 0)
        with self.as_the_model_does([first]):
            self.ask(first)
        for sketch in others:
            self.at_once(sketch)

    @rule(sketch=sketches)
    def directly(self, sketch):
        self.at_once(sketch)

    @rule(batch=batches)
    def from_a_systems_commands(self, batch):
        changes = [self.plan(sketch) for sketch in batch]

        def system(commands: Commands):
            for change in changes:
                self.ask(change, commands)

        with self.as_the_model_does(changes):
            schedule_of(system).run(self.world)

    @rule(batch=batches)
    def from_an_observer(self, batch):
        def observer(on: On[Ping]):
            on.observer.remove()
            for sketch in batch:
                self.at_once(sketch)

        self.world.observe(observer)
        self.world.trigger(Ping())

    @rule(
        event=st.sampled_from(list(PATTERNS)),
        kind=st.sampled_from([A, B]),
        batch=batches,
        by_commands=st.booleans(),
    )
    def from_a_later_lifecycle_observer(self, event, kind, batch, by_commands):
        changes = [self.plan(sketch) for sketch in batch]

        def observer(on, commands: Commands):
            on.observer.remove()
            for change in changes:
                with suppress(WorldError):  # a handle went stale meanwhile, so the model skips it too
                    self.ask(change, commands if by_commands else None)

        self.world.observe(observer, PATTERNS[event][kind])
        self.model.traps.append((event, kind, changes))

    @rule(kind=st.sampled_from([A, B]), batch=batches)
    def inside_a_query_loop(self, kind, batch):
        due, start = set(self.model.matching([kind])), len(self.model.events)
        sketches = iter(batch)
        for entity, component in self.world.query(Entity, kind):
            number = int(entity.name)
            assert number in due and component.value == self.model.values[number][kind]
            due.remove(number)
            if sketch := next(sketches, None):
                self.at_once(sketch)
            due -= set(self.had("Remove", kind, start))
        assert not due

    @invariant()
    def changes_are_detected(self):
        self.watcher.run(self.world)
        holders = set(self.model.matching([A]))
        added, changed, removed = (self.had(e, A, self.watched_up_to) for e in ("Add", "Insert", "Remove"))
        assert self.seen == [sorted(holders & set(added)), sorted(holders & set(changed)), sorted(removed)]
        self.watched_up_to = len(self.model.events)

    def had(self, event, kind, start):
        return [
            entity for name, entity, kinds, _ in self.model.events[start:] if name == event and kind in kinds
        ]

    @invariant()
    def entities_agree(self):
        assert numbers_of(self.world.entities) == list(self.model.values)
        for number, entity in self.handles.items():
            assert entity.alive == (number in self.model.values)
            assert values_of(entity) == self.model.values.get(number, {})
            assert entity.parent is self.handles.get(self.model.parents.get(number))
            assert numbers_of(entity.children) == self.model.children(number)

    @invariant()
    def events_agree(self):
        assert self.events == self.model.events

    @invariant()
    def queries_agree(self):
        for required, excluded in FILTERS:
            rows = self.world.query(Entity, C | None, filters=[With[required], Without[excluded]])
            expected = [(n, self.model.values[n].get(C)) for n in self.model.matching(required, excluded)]
            assert sorted((int(entity.name), c and c.value) for entity, c in rows) == sorted(expected)


def numbers_of(entities):
    return [int(entity.name) for entity in entities]


def values_of(entity):
    return {type(component): component.value for component in entity.components}


TestWorldAgreesWithModel = WorldAgainstModel.TestCase
TestWorldAgreesWithModel.settings = settings(
    max_examples=60,
    stateful_step_count=30,
    derandomize=True,
    report_multiple_bugs=False,
    phases=[Phase.generate],  # shrinking a failure takes minutes; add Phase.shrink to study one
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
