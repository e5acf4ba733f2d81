import pytest

import raygrip as rg
from raygrip.testing import Driver


@pytest.fixture
def user():
    with Driver(rg.App()) as user:
        user.left.tracked = user.right.tracked = False
        user.step()
        yield user
