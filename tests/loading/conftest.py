import pytest

import raygrip as rg


@pytest.fixture
def app():
    with rg.App(mode="headless") as app:
        yield app


@pytest.fixture
def load(app, tmp_path):
    """Writes a file and loads it."""

    def write_and_load(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return app.load(tmp_path / name, **options)

    return write_and_load


@pytest.fixture
def warnings(caplog):
    """Returns what has been logged."""
    return lambda: [message for message in caplog.messages if "kernels" not in message]
