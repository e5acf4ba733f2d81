import pytest

import raygrip as rg
from raygrip.devices.display import Fov
from raygrip.testing import Driver
from tests.support import pixel_of

SIZE = 320, 180
AHEAD = rg.Vec3(0, 1.6, -2)


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        user.left.tracked = user.right.tracked = False
        user.step()
        yield user


def shot(user):
    return user.screenshot(size=SIZE)


def color_at(user, point):
    x, y = pixel_of(point, SIZE, Fov.of_window(SIZE))
    return shot(user)[int(y), int(x), :3].astype(int)
