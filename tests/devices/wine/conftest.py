import pytest


@pytest.fixture
def runtime():
    """The fake, behind the real loader. It fails the test for an illegal call, or anything left open."""
    from tests.devices.openxr.fake.windows import WindowsRuntime

    fake = WindowsRuntime()
    yield fake
    assert fake.violations == []
    assert fake.objects == {}
