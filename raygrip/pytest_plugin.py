"""The `drive` fixture. pytest loads this for every project, so it imports nothing until it is used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from raygrip.app import App
    from raygrip.testing import Driver


@pytest.fixture
def drive() -> Iterator[Callable[..., Driver]]:
    """`user = drive(build())` starts a `raygrip.testing.Driver`, and closes it after the test."""
    from raygrip.testing import Driver

    with ExitStack() as drivers:

        def start(app: App, **options: Any) -> Driver:
            return drivers.enter_context(Driver(app, **options))

        yield start
