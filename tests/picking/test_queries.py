import itertools
import warnings

import pytest

from raygrip.ecs import WorldError
from raygrip.picking import (
    HoverMap,
    Over,
    OverMap,
    Pickable,
    PointerHits,
    QueryCost,
    Ray,
    RayMap,
    Sensor,
    Sphere,
    Tip,
    Traversal,
    queries,
)
from raygrip.scene import Quat, Transform

from .rig import FORWARD, brief, names, ray_at


class Seen:
    pass


class Watcher:
    """A query that halts at the entity with a name."""

    def __init__(self, last=None):
        self.last, self.hits, self.pointers = last, [], []

    def __call__(self, pointer, hit, world, commands):
        self.hits.append(hit.entity.name)
        self.pointers.append(pointer)
        return Traversal.HALT if hit.entity.name == self.last else Traversal.CONTINUE


def test_one_traversal_serves_hover_and_every_query_and_ends_with_the_last(rig):
    rig.row(20)
    hand, _ = rig.pointer()
    watchers = [Watcher(last) for last in "2515"]
    for watcher in watchers:
        rig.queries.add(watcher)
    rig.step()
    assert ["".join(watcher.hits) for watcher in watchers] == ["12", "12345", "1", "12345"]
    assert rig.shapes.tests == 5
    assert names(rig.world.resource(PointerHits)[hand]) == list("12345")
    assert names(rig.world.resource(OverMap)[hand]) == ["1"]


def test_a_query_that_halts_does_not_cut_hover_short(rig):
    for square in rig.row(5)[:2]:
        square.insert(Pickable(blocks=False))
    hand, _ = rig.pointer()
    rig.queries.add(watcher := Watcher("1"))
    rig.step()
    assert watcher.hits == ["1"]
    assert names(rig.world.resource(HoverMap)[hand].values()) == ["1", "2", "3"]
    assert rig.shapes.tests == 3


def test_a_query_runs_every_frame_for_every_pointer_or_for_chosen_ones(rig):
    rig.row(1)
    (left, _), (right, _) = rig.pointer(), rig.pointer()
    rig.queries.add(everyone := Watcher())
    rig.queries.add(chosen := Watcher(), pointers=[right])
    rig.step()
    rig.step()
    assert everyone.pointers == [left, right] * 2
    assert chosen.pointers == [right] * 2


def test_a_query_can_be_paused_and_removed(rig):
    rig.row(1)
    rig.pointer()
    query = rig.queries.add(watcher := Watcher())
    for query.enabled in (False, True):
        rig.step()
    assert (watcher.hits, list(rig.queries)) == (["1"], [query])
    query.remove()
    rig.step()
    assert (watcher.hits, list(rig.queries)) == (["1"], [])


def test_a_query_that_removes_itself_is_not_called_again(rig):
    rig.row(3)
    rig.pointer()
    rig.pointer()
    query = rig.queries.add(lambda *_: query.remove() or Traversal.CONTINUE)
    rig.step()
    assert query.cost.hits == 1


def test_commands_apply_after_all_pointers_and_before_the_events(rig):
    (square,) = rig.row(1)
    rig.pointer()
    rig.pointer()
    in_query, in_observer = [], []

    def mark(pointer, hit, world, commands):
        in_query.append(len(world.query(Seen)))
        commands.entity(hit.entity).insert(Seen())
        return Traversal.HALT

    rig.queries.add(mark)
    square.observe(lambda on: in_observer.append(Seen in square), Over)
    rig.step()
    assert (in_query, in_observer) == ([0, 0], [True, True])


def test_a_query_cannot_change_the_world_directly(rig):
    (square,) = rig.row(1)
    rig.pointer()
    rig.queries.add(lambda pointer, hit, world, commands: hit.entity.despawn())
    with pytest.raises(WorldError, match="Use its commands"):
        rig.step()
    assert square.alive


def test_a_query_that_raises_is_named_and_costs_nobody_else_their_frame(rig):
    def broken(pointer, hit, world, commands):
        raise KeyError

    rig.row(2)
    rig.pointer()[1].press()
    rig.queries.add(broken)
    rig.queries.add(watcher := Watcher())
    with pytest.raises(KeyError) as raised:
        rig.step()
    assert "pointer query broken" in " ".join(raised.value.__notes__)
    assert watcher.hits == ["1", "2"]
    assert brief(rig.events[-1]) == "Press 1"


def test_a_query_must_answer(rig):
    rig.row(1)
    rig.pointer()
    rig.queries.add(lambda *_: True)
    with pytest.raises(TypeError, match=r"returned True\. Return Traversal"):
        rig.step()


@pytest.mark.parametrize(
    "function, options, message",
    [
        (lambda hit: None, {}, "pointer, hit, world, commands"),
        (Watcher(), {"max_hits": 0}, "max_hits"),
        (Watcher(), {"max_distance": -1}, "max_distance"),
        (Watcher(), {"pointers": ["left"]}, "entities of pointers"),
    ],
)
def test_a_bad_query_is_refused_when_it_is_added(rig, function, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rig.queries.add(function, **options)
    assert list(rig.queries) == []


@pytest.mark.parametrize("bound", [{"max_hits": 3}, {"max_distance": 3}])
def test_a_bound_ends_the_calls_and_the_search(rig, bound):
    rig.row(20)
    rig.pointer()
    rig.queries.add(watcher := Watcher(), **bound)
    rig.step()
    assert (watcher.hits, rig.shapes.tests) == (["1", "2", "3"], 3)


def test_one_querys_bound_limits_neither_hover_nor_another_query(rig):
    rig.row(3)
    rig.pointer()
    rig.queries.add(short := Watcher(), max_distance=0.5)
    rig.queries.add(long := Watcher())
    assert rig.step() == ["Enter 1", "Over 1"]
    assert (short.hits, long.hits) == ([], ["1", "2", "3"])


def test_cost_is_the_latest_frames_over_all_pointers(rig, monkeypatch):
    monkeypatch.setattr(queries.time, "perf_counter_ns", itertools.count(step=1000).__next__)
    rig.row(5)
    (_, pointer), _ = rig.pointer(), rig.pointer()
    query = rig.queries.add(Watcher("3"))
    rig.step()
    assert query.cost == QueryCost(hits=6, seconds=6e-6)
    pointer.probe = None
    rig.step()
    assert query.cost == QueryCost(hits=3, seconds=3e-6)


def runaway_warnings(rig, frames):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(frames):
            rig.step()
    return [str(warning.message) for warning in caught]


def test_a_query_that_keeps_running_away_is_named_once(rig):
    def greedy(pointer, hit, world, commands):
        return Traversal.CONTINUE

    rig.row(queries.RUNAWAY_HITS)
    rig.pointer()
    rig.queries.add(greedy)
    rig.queries.add(Watcher(), max_hits=1000)
    rig.queries.add(Watcher(), max_distance=1000)
    rig.queries.add(Watcher(str(queries.RUNAWAY_HITS)))
    assert runaway_warnings(rig, queries.RUNAWAY_FRAMES - 1) == []
    (message,) = runaway_warnings(rig, 2 * queries.RUNAWAY_FRAMES)
    assert "greedy" in message
    assert "test_queries.py" in message
    assert f"{queries.RUNAWAY_HITS} hits" in message


def test_running_away_now_and_then_is_no_cause_for_a_warning(rig):
    rig.row(queries.RUNAWAY_HITS)
    _, pointer = rig.pointer()
    rig.queries.add(Watcher())
    for pointer.probe in (ray_at(0), ray_at(9), ray_at(0)):
        assert runaway_warnings(rig, queries.RUNAWAY_FRAMES - 1) == []


def test_a_sensor_serves_only_queries_that_name_it_and_hovers_nothing(rig):
    rig.row(5)
    sensor = rig.world.spawn(Sensor(ray_at(0)))
    rig.queries.add(general := Watcher())
    rig.step()
    assert rig.shapes.tests == 0
    for watcher in (first := Watcher("2"), second := Watcher("3")):
        rig.queries.add(watcher, pointers=[sensor])
    assert rig.step() == []
    assert (general.hits, first.pointers, second.hits) == ([], [sensor] * 2, ["1", "2", "3"])
    assert rig.shapes.tests == 3
    assert sensor not in rig.world.resource(RayMap)


@pytest.mark.parametrize(
    "probe", [Ray((0, 0, 0), FORWARD, 2.5), Tip((0, 0, 0), (0, 0, -2.5)), Sphere((0, 0, -2), 0.1)], ids=repr
)
def test_a_sensor_moves_with_its_entity_and_rests_while_hidden(rig, probe):
    rig.square("square", x=5)
    sensor = rig.world.spawn(Sensor(probe), Transform((5, 0, 0), Quat.from_euler(yaw_deg=180)))
    query = rig.queries.add(Watcher(), pointers=[sensor])
    rig.step()
    assert query.cost.hits == 0
    sensor[Transform].rotation = Quat()
    rig.step()
    assert query.cost.hits == 1
    sensor.visible = False
    rig.step()
    assert query.cost.hits == 0
