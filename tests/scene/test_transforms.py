"""Transforms as arrays, bounds, and arrays of points between spaces."""

from typing import Annotated

import numpy as np
import pytest

from raygrip.ecs import Changed, Entity, Query, Schedule, World, WorldError
from raygrip.scene import GlobalTransform, Lines, Mesh, PointCloud, Quat, Transform, Transforms, Vec3
from raygrip.scene.table import TransformTable


@pytest.fixture
def world():
    return World()


@pytest.fixture
def things(world):
    """Five entities, not in the order of their rows, some below others."""
    things = [world.spawn(Transform())]
    for index in range(4):
        things.append(world.spawn(Transform(), parent=things[index // 2]))
    return things[::-1]


def test_arrays_and_single_transforms_see_each_others_writes(world, things):
    random, many = np.random.default_rng(0), Transforms(things)
    turns = random.normal(size=(5, 4))
    many.positions = random.normal(size=(3, 10)).astype(np.float32).T[::2]
    many.rotations, many.scales = turns, random.integers(1, 4, (5, 3))
    things[2][Transform].position = (1, 2, 3)
    for _ in range(100):  # the table grows
        world.spawn(Transform())
    assert many.positions[2].tolist() == [1, 2, 3]
    assert many.rotations == pytest.approx(turns / np.linalg.norm(turns, axis=1, keepdims=True))
    for row, thing in enumerate(many.entities):
        local, placed = thing[Transform], thing[GlobalTransform]
        assert (*many.positions[row], *many.scales[row]) == (*local.position, *local.scale)
        above = thing.parent[GlobalTransform].to_world if thing.parent else tuple
        assert many.world_positions[row] == pytest.approx(above(local.position))
        assert tuple(many.world_rotations[row]) == placed.rotation
        assert np.array_equal(many.world_matrices[row], placed.matrix)


def test_rows_that_are_written_in_several_ways_between_reads_are_placed_once(world):
    things = [world.spawn(Transform()) for _ in range(64)]  # a full table
    many = Transforms(things)
    for step in range(40):
        many.positions = (step, 0, 0)
        things[step][Transform].scale = 2
    assert (many.world_positions == (39, 0, 0)).all()


@pytest.mark.parametrize("scales", [2, (2, 2, 2), [2] * 5, [[2]] * 5, [[2, 2, 2]]], ids=str)
def test_a_scale_is_spread_over_axes_and_entities(things, scales):
    many = Transforms(things)
    many.scales = scales
    assert np.array_equal(many.scales, np.full((5, 3), 2))


def test_what_is_read_cannot_be_changed_in_vain(things):
    with pytest.raises(ValueError, match="read-only"):
        Transforms(things).positions[0] = 1


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("positions", np.ones((4, 3)), "each of 5 entities, not 4"),
        ("positions", np.ones((3, 5)), "Transpose"),
        ("positions", [(0, 0, 0), (1, 1)], "differ in length"),
        ("positions", 1.0, r"shape \(n, 3\)"),
        ("positions", [], "not 0"),
        ("positions", [(1, 1, 1)] * 4 + [(0, np.nan, 0)], "finite, but row 4"),
        ("rotations", np.ones((5, 3)), r"shape \(n, 4\)"),
        ("rotations", np.eye(5, 4), "row 4"),
        ("scales", np.inf, "finite"),
        ("scales", "big", "real numbers"),
    ],
)
def test_bad_arrays_are_named_and_change_nothing(things, name, values, message):
    many = Transforms(things)
    before = getattr(many, name)
    with pytest.raises((TypeError, ValueError), match=message):
        setattr(many, name, values)
    assert np.array_equal(getattr(many, name), before)


def test_bad_entities_are_named(world, things):
    for entities, message in [
        (things[0], "a list of entities"),
        ([things[0][Transform]], "as spawn"),
        (things * 2, "twice"),
        ([things[0], World().spawn(Transform())], "different worlds"),
        ([world.spawn()], "has no Transform"),
    ]:
        with pytest.raises((TypeError, ValueError, WorldError), match=message):
            Transforms(entities)


def test_a_despawned_entity_is_an_error_and_its_rows_next_owner_stays_put(world, things):
    many = Transforms(things)
    things[1].remove(Transform)
    world.spawn(Transform())
    things[1].insert(Transform())
    many.positions = (1, 0, 0)
    assert things[1][Transform].position == (1, 0, 0)
    things[0].despawn()
    heir = world.spawn(Transform())
    with pytest.raises(WorldError, match="row 0, is not alive"):
        many.positions = (2, 0, 0)
    assert heir[Transform].position == (0, 0, 0)


def test_no_entities_give_empty_arrays():
    none = Transforms([])
    none.positions, none.rotations, none.scales = none.positions, (0, 0, 0, 1), 2
    assert (len(none), none.world_positions.shape, none.world_rotations.shape) == (0, (0, 3), (0, 4))


def test_a_change_filter_sees_an_assignment_once(world, things):
    seen, schedule = [], Schedule()

    def watch(moved: Annotated[Query[Entity], Changed[Transform]]) -> None:
        seen.append(set(moved))

    schedule.add(watch)
    for assign in (False, True, False, True):
        if assign:
            Transforms(things[1:3]).positions = (1, 1, 1)
        schedule.run(world)
    assert seen[1:] == [set(things[1:3]), set(), set(things[1:3])]


def test_bounds_are_tight_around_every_kind_of_geometry_in_a_subtree(world):
    root = world.spawn(Transform((1, 2, 3), Quat.from_euler(yaw_deg=45), 2))
    group = world.spawn(parent=root)
    parts = [
        world.spawn(Mesh.sphere(1), parent=group),
        world.spawn(PointCloud([(np.nan, 50, 0), (0, 3, 0)]), Transform((0, 1, 0)), parent=group),
        world.spawn(Lines([(0, -2, 0), (np.inf, 0, 0)]), parent=root),
    ]
    world.spawn(Mesh.box(99))
    assert root[GlobalTransform].bounds == pytest.approx(np.array([(-1, -2, 1), (3, 10, 5)]), abs=0.02)
    parts[1][PointCloud].update([(np.nan, 0, 0)])
    assert root[GlobalTransform].bounds[1, 1] == pytest.approx(4, abs=0.02)
    assert parts[1][GlobalTransform].bounds == pytest.approx(np.array([(1, 4, 3)] * 2))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [(1, -2, 3), (1, 0, 3)])
def test_arrays_of_points_go_between_spaces_as_single_ones_do(world, scale):
    frame = world.spawn(Transform((1, 2, 3), (1, 2, 3, 4), scale))[GlobalTransform]
    points = np.random.default_rng(1).normal(size=(3, 3))
    for convert in (frame.to_world, frame.to_local):
        assert isinstance(convert(points[0]), Vec3)
        assert convert(points) == pytest.approx(np.array([convert(point) for point in points]))
        assert np.array_equal(convert(points.tolist()), convert(points))
        assert not np.isfinite(convert([(np.inf, -np.inf, 0)])).any()
        with pytest.raises(ValueError, match="Transpose"):
            convert(np.ones((3, 7)))


def test_arrays_that_are_written_before_one_sync_all_count(world):
    things = [world.spawn(Transform()) for _ in range(1100)]
    log = TransformTable.of(world).watch()
    for place, thing in enumerate(things):
        Transforms([thing]).positions = place, 0, 0
    assert Transforms(things).world_positions[:, 0].tolist() == list(range(1100))
    assert sorted(log.take()) == list(range(1100))
