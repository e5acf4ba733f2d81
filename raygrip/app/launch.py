"""How a launcher, such as `raygrip run`, reaches the apps that a script makes for itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from raygrip.devices.modes import Mode

if TYPE_CHECKING:
    from . import App

_preparers: list[Callable[[App], None]] = []  # no ContextVar, as a script may make its app on another thread


@dataclass(frozen=True)
class DeviceOverride:
    """A resource that overrules the app's own choice of a device."""

    mode: Mode | None = None
    replay: Path | None = None


@contextmanager
def preparing_apps(prepare: Callable[[App], None]) -> Iterator[None]:
    """Inside the block, each new app is passed to this function, which may add resources and systems."""
    _preparers.append(prepare)
    try:
        yield
    finally:
        _preparers.remove(prepare)


def prepare(app: App) -> None:
    for preparer in _preparers:
        preparer(app)
