"""Applies the options of `raygrip run` and `raygrip demo` to the apps that they start."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from raygrip.app import App
from raygrip.app.launch import DeviceOverride, DeviceRequest
from raygrip.app.loop import Loop
from raygrip.devices.modes import Mode
from raygrip.ecs import Close, First, Open, Stage, group
from raygrip.recording.recorder import Recorders
from raygrip.xr import Device


@dataclass(frozen=True)
class RunOptions:
    mode: Mode | None = None
    frames: int | None = None
    screenshot: Path | None = None
    record: Path | None = None
    overwrite: bool = False
    replay: Path | None = None
    watch: bool = False
    inspect: bool = False
    web_host: str | None = None
    web_port: int | None = None
    web_input_only: bool | None = None

    @property
    def web(self) -> dict[str, Any]:
        """Those of `HeadsetOptions` that were given."""
        return {
            name: value for name, value in vars(self).items() if name.startswith("web_") and value is not None
        }


class Launcher:
    def __init__(
        self, options: RunOptions, provide: Callable[[DeviceRequest], Device] = DeviceRequest.make
    ) -> None:
        self.options, self._provide = options, provide
        self.app_ran = self.recorded = False

    def prepare(self, app: App) -> None:
        options, loop = self.options, app.world.resource(Loop)
        frames: int | None = None  # None while the options do not apply

        def start() -> None:
            nonlocal frames
            self.app_ran, frames = True, None if _is_driven(loop.device) else 0
            if frames is not None and options.record and not self.recorded:
                self.recorded = True  # or a second run would overwrite the first
                app.record(options.record, overwrite=options.overwrite)

        def count() -> None:
            nonlocal frames
            if frames is not None and (frames := frames + 1) == options.frames:
                app.quit()

        def photograph() -> None:
            # After an error it could fail in the same way, and hide the cause.
            if frames is not None and not loop.failed:
                app.screenshot(options.screenshot)

        app.world.insert_resource(DeviceOverride(options.mode, options.replay, self._provide, options.web))
        app.world.resource(Recorders).replayed = options.replay
        app.add_systems(Open, start)
        if options.inspect:
            from raygrip.inspector import Inspector

            app.add_systems(Open, lambda: app.world.add_plugin(Inspector()))  # after any of the script's own
        if options.frames:
            app.add_systems(First, count)
        if options.screenshot:
            app.add_systems(Close, group(photograph).before(Stage.INPUT))


def unused_path(path: Path) -> Path:
    """The path itself, or the first of NAME-2, NAME-3 and so on that is free."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())


def _is_driven(device: Device | None) -> bool:
    """A Driver runs its app as its test says, whatever the options are."""
    if device is None or device.live:
        return False
    from raygrip.testing.device import DriverDevice

    return isinstance(device, DriverDevice)
