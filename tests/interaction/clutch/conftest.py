import math

import pytest

import raygrip as rg
from raygrip.testing import Driver

START = rg.Vec3(0, 1, -1)


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        yield user


@pytest.fixture
def target(user):
    return user.app.spawn(rg.Clutch("right", scale=0.5), rg.Transform(START), name="target")


def move(user, offset, frames=10):
    for _ in range(frames):
        user.right.position += rg.Vec3(*offset) / frames
        user.step()


def squeeze(user, value=1.0):
    user.right.squeeze = value
    user.step()


def place(entity):
    return entity[rg.GlobalTransform].position


def degrees_between(a, b):
    return math.degrees((a * b.inverse()).to_rotation_vector().length)
