import pytest

import raygrip as rg
from raygrip.physics import RigidBody
from raygrip.testing import Driver

RATES = (72, 90, 144)
BLOCK = rg.Mesh.box(0.1)


@pytest.fixture
def world():
    return rg.World()


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        yield user


def run(world, seconds, rate_hz=90):
    for _ in range(round(seconds * rate_hz)):
        world.step(1 / rate_hz)


def block(world, position, *more, parent=None, **options):
    return world.spawn(BLOCK, rg.Transform(position), RigidBody(**options), *more, parent=parent)


def table(world, kind="fixed"):
    """Its top is 1 m up."""
    return world.spawn(rg.Mesh.box((1, 0.04, 1)), rg.Transform((0, 0.98, 0)), RigidBody(kind))


def place(entity):
    return entity[rg.GlobalTransform].position


def near(expected, tolerance=0.002):
    return pytest.approx(expected, abs=tolerance)
