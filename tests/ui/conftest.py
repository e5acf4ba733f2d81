import pytest

import raygrip as rg
from raygrip import ui
from raygrip.testing import Driver

PLACE = rg.Vec3(0, 1.6, -1.2)


@pytest.fixture
def rate_hz():
    return 90


@pytest.fixture
def user(rate_hz):
    with Driver(rg.App(), rate_hz=rate_hz) as user:
        user.app.feel.aim_help = False  # so that a ray is exactly where a test puts it
        user.left.position, user.right.position = (-0.1, 1.5, -0.2), (0.1, 1.5, -0.2)
        yield user


def show(user, *children, place=PLACE, **style):
    panel = ui.Panel(*children, **style)
    user.app.spawn(panel, rg.Transform(place))
    user.step()
    return panel


def point_in(widget, x=None, y=None):
    """The world point at these pixels from the widget's top left corner, by default its middle."""
    _, _, width, height = widget.rect
    x, y = width / 2 if x is None else x, height / 2 if y is None else y
    return widget.entity[rg.GlobalTransform].to_world(((x - width / 2) / 1000, (height / 2 - y) / 1000, 0))


def press(user, point, side="right"):
    hand = getattr(user, side)
    hand.point_at(point)
    hand.trigger = 1
    user.step()


def move(user, point, side="right"):
    getattr(user, side).point_at(point)
    user.step()


def release(user, side="right"):
    getattr(user, side).trigger = 0
    user.step()


def inked(quads):
    """Without the empty ones that a changing text keeps in reserve."""
    return quads[quads[:, 2:4].any(axis=1)]


class Calls(list):
    """A callback that keeps its arguments."""

    def __call__(self, *arguments):
        self.append(arguments[0] if len(arguments) == 1 else arguments)
