import pytest

from raygrip.testing import Driver
from tests.support import sample


@pytest.fixture
def user():
    with Driver(sample("hello")["build"]()) as user:
        yield user


@pytest.fixture
def cube(user):
    return user.find("cube")
