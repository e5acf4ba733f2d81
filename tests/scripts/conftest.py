import pytest

import raygrip as rg


@pytest.fixture
def user(drive):
    return drive(rg.App())


@pytest.fixture
def app(user):
    return user.app
