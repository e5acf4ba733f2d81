import pytest

import raygrip as rg
from raygrip.interaction import Held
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


def take(user, thing, side="right"):
    hand = getattr(user, side)
    hand.position = place(thing)
    user.step()
    hand.squeeze = 1
    user.step()
    assert Held in thing
    return thing


def held_block(user, position=(0, 1.5, -0.4), mesh=BLOCK):
    thing = take(user, user.app.spawn(mesh, rg.Transform(position), rg.Grabbable()))
    thing.insert(RigidBody())
    user.step()
    return thing


def swing(user, velocity, seconds, yaw_deg=0):
    delta = user.app.world.resource(rg.Time).real_delta
    for _ in range(round(seconds / delta)):
        user.right.position += rg.Vec3(*velocity) * delta
        user.right.rotation = rg.Quat.from_euler(yaw_deg=yaw_deg * delta) * user.right.rotation
        user.step()


def contacts_of(entity):
    heard = []
    entity.observe(lambda on: heard.append(on.event), rg.Contact)
    return heard
