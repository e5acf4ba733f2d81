"""How a launcher, such as `raygrip run`, reaches the apps that a script makes for itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from raygrip.devices.modes import Mode, open_device
from raygrip.xr import Device, HeadsetOptions

if TYPE_CHECKING:
    from . import App

_preparers: list[Callable[[App], None]] = []  # no ContextVar, as a script may make its app on another thread


@dataclass(frozen=True)
class DeviceRequest:
    """The device that an app wants: its `own` if it has one, and else that of a mode."""

    mode: str
    title: str
    options: HeadsetOptions
    own: Device | None = None

    @property
    def live(self) -> bool:
        return self.mode != "headless" if self.own is None else self.own.live

    def make(self) -> Device:
        if self.own is not None:
            return self.own
        if self.mode == "web":
            from raygrip.web import open_web

            return open_web(self.title, self.options)
        return open_device(self.mode, self.title, self.options)


@dataclass(frozen=True)
class DeviceOverride:
    """A resource that overrules the app's own choice of a device."""

    mode: Mode | None = None
    replay: Path | None = None
    provide: Callable[[DeviceRequest], Device] = field(default=DeviceRequest.make)
    options: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the app's `HeadsetOptions`."""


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
