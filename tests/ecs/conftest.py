import pytest

from raygrip.ecs import Executor, World


@pytest.fixture
def world():
    return World()


@pytest.fixture
def log():
    return []


@pytest.fixture(params=list(Executor), ids=lambda executor: executor.value)
def executor(request):
    return request.param
