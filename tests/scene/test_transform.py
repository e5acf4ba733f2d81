import math

import numpy as np
import pytest

from raygrip import GlobalTransform, Quat, Transform, World


def matrix_of(transform):
    matrix = np.eye(4)
    matrix[:3, :3] = np.column_stack([transform.rotation * axis for axis in np.eye(3)]) * transform.scale
    matrix[:3, 3] = transform.position
    return matrix


def test_world_matrices_are_current_after_any_change():
    random, world = np.random.default_rng(3), World()
    entities = [world.spawn()]

    def transform():
        return Transform(random.normal(size=3), random.normal(size=4), random.uniform(0.5, 1.5, 3))

    for _ in range(400):
        entity, other = (entities[index] for index in random.integers(len(entities), size=2))
        match random.integers(8):
            case 0 if entity not in other.lineage():
                entity.parent = other
            case 1:
                entity.insert(transform())
            case 2:
                entity.remove(Transform)
            case 3 if entity.parent and len(entity.children) < 2:
                entity.despawn()
            case 4 if Transform in entity:
                entity[Transform].position = random.normal(size=3)
            case _:
                entities.append(world.spawn(transform(), parent=entity))
        entities = [entity for entity in entities if entity.alive]
        for entity in entities[-12:] if random.integers(2) else ():
            assert (GlobalTransform in entity) == (Transform in entity)
            if Transform in entity:
                expected = np.eye(4)
                for ancestor in entity.lineage():
                    expected = matrix_of(ancestor.get(Transform) or Transform()) @ expected
                assert entity[GlobalTransform].matrix == pytest.approx(expected)


def test_a_hierarchy_ten_thousand_deep_works():
    world = World()
    root = leaf = world.spawn(Transform())
    for _ in range(10_000):
        leaf = world.spawn(Transform((0, 1, 0)), parent=leaf)
    root[Transform].position = (5, 0, 0)
    assert leaf[GlobalTransform].position == (5, 10_000, 0)
    root.despawn()
    assert not leaf.alive


def test_a_transform_writes_through_is_copied_for_a_second_entity_and_outlives_its_own():
    world, shared = World(), Transform((1, 0, 0))
    first, second = world.spawn(shared), world.spawn(shared)
    shared.position = (2, 0, 0)
    assert (first[GlobalTransform].position.x, second[GlobalTransform].position.x) == (2, 1)
    first.despawn()
    third = world.spawn(Transform((3, 0, 0)))
    assert shared.position.x == 2
    shared.position = (9, 0, 0)
    assert third[GlobalTransform].position.x == 3


def test_look_at_points_minus_z():
    assert Transform((1, 0, 0)).look_at((1, 0, 5)).rotation.forward == pytest.approx((0, 0, 1))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("position", (0, math.nan, 0), "position must be finite"),
        ("position", (1, 2), "position must be three numbers"),
        ("position", "abc", "position must be three numbers"),
        ("rotation", (0, 0, 0, 0), r"No rotation is \(0, 0, 0, 1\)"),
        ("rotation", (0, 90, 0), "from_euler"),
        ("scale", math.inf, "scale must be finite"),
    ],
)
def test_bad_values_are_refused_by_name_and_change_nothing(name, value, message):
    transform = World().spawn(Transform())[Transform]
    with pytest.raises((TypeError, ValueError), match=message):
        setattr(transform, name, value)
    assert (transform.position, transform.rotation, transform.scale) == ((0, 0, 0), Quat(), (1, 1, 1))
