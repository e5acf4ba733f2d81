import pytest

import raygrip as rg
from raygrip.testing import Driver
from tests.support import sample


@pytest.fixture
def user():
    with Driver(sample("hello")["build"]()) as user:
        yield user


@pytest.fixture
def cube(user):
    return user.find("cube")


@pytest.fixture
def alone():
    """A user in an empty world, with both hands level."""
    with Driver(rg.App()) as user:
        user.left.rotation = user.right.rotation = rg.Quat()
        yield user


@pytest.fixture(params=["controller", "bare"])
def hand(request, alone):
    """The right hand of that user. With a bare one, the left is bare too."""
    alone.left.bare = alone.right.bare = request.param == "bare"
    alone.step()
    return alone.right
