"""`raygrip run --watch`: runs a script again at each save, on the device that is open."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from raygrip.app import App
from raygrip.app.interpreter import interpreter
from raygrip.app.launch import DeviceRequest, preparing_apps
from raygrip.app.loop import Loop
from raygrip.devices.modes import resolve_mode
from raygrip.ecs import Running, World
from raygrip.xr import DeviceError, HeadsetOptions, NoDisplayError, NoGraphicsError, NoHeadsetError

from ..options import Launcher, RunOptions, unused_path
from .failure import Failure, describe, print_traceback
from .keeper import Keeper
from .notice import build_notice
from .place import Place
from .sources import SourceFiles


class Reload(SystemExit):
    """Unwinds the script. As a `SystemExit` it passes `except Exception`, and ends an asyncio loop."""


def watch(script: Path, run_script: Callable[[], None], options: RunOptions) -> int:
    """Returns the exit status, which is 1 if the last run failed."""
    return Watch(script, run_script, options).run()


class Watch:
    def __init__(self, script: Path, run_script: Callable[[], None], options: RunOptions) -> None:
        self._run_script, self._options = run_script, options
        self._sources, self._keeper, self._place = SourceFiles(script), Keeper(self._before_frame), Place()
        self._guess = DeviceRequest(
            resolve_mode(options.mode or "auto"), script.name, HeadsetOptions(**options.web)
        )
        """The device for an error that comes before any app has opened."""
        self._in_script = self._reloading = False
        self._first_recording = options.record

    def run(self) -> int:
        name = self._sources.script.name
        _say(f"watching {name} and the modules beside it. Ctrl-C ends it.")
        with self._sources.watching(), contextlib.closing(self._keeper):
            while True:
                failure = self._run_once()
                if self._keeper.interrupted:  # though the script caught it
                    raise KeyboardInterrupt
                if self._keeper.dismissed or not (self._reloading or self._await_save(failure)):
                    return int(failure is not None)
                _say(f"running {name} again.")

    def _run_once(self) -> Failure | None:
        launcher, apps = Launcher(self._options, self._keeper.lend), list[App]()

        def prepare(app: App) -> None:
            launcher.prepare(app)
            apps.append(app)
            mode = resolve_mode(self._options.mode or app.mode)
            self._guess = DeviceRequest(
                mode, app.title, replace(app.world.resource(Loop).options, **self._options.web)
            )

        folder, import_path = Path.cwd(), sys.path.copy()
        self._sources.begin_run()
        interpreter.write_off_closed()  # PyOpenGL keeps a traceback of its import, and so the first app
        self._in_script, self._reloading, failure = True, False, None
        try:
            with preparing_apps(prepare):
                failure = self._attempt(self._run_script)
        finally:
            self._in_script = False
            for app in reversed(apps):  # a loop over frames leaves its app open
                app.world.resource(Loop).failed = failure is not None
                failed_to_close = self._attempt(app.close)
                failure = failure or failed_to_close
            self._place.leave()
            os.chdir(folder)
            sys.path[:] = import_path
        if launcher.recorded and (first := self._first_recording):
            self._options = replace(self._options, record=unused_path(first))
        return failure

    def _attempt(self, work: Callable[[], None]) -> Failure | None:
        try:
            work()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:  # as a Reload is
                return None
            if isinstance(error, NoHeadsetError | NoDisplayError | NoGraphicsError):
                raise  # no edit mends those
            if isinstance(error, ModuleNotFoundError) and error.name:
                self._sources.expect(error.name)
            print_traceback(error, self._sources)
            return describe(error, self._sources)
        return None

    def _await_save(self, failure: Failure | None) -> bool:
        """Returns false if the user, or `--frames`, ends it instead."""
        if self._options.frames and failure is None:
            return False
        name, keeper = self._sources.script.name, self._keeper
        _say(f"{name} has {'failed' if failure else 'ended'}. Save it to run it again.")
        request = keeper.kept.request if keeper.kept else None
        if keeper.asked is None and failure:
            request = self._guess
        if request and request.live:
            try:
                self._show(build_notice(name, failure), request)
            except Reload:
                return True
            except DeviceError as error:
                _say(str(error))
            else:
                return False
        if self._options.frames:
            return False
        self._end_start()
        while not self._sources.saved.wait(0.1):  # on Windows, Ctrl-C does not end a longer wait
            pass
        return True

    def _show(self, notice: App, request: DeviceRequest) -> None:
        options = replace(self._options, record=None, replay=None)
        Launcher(options, lambda _: self._keeper.lend(request)).prepare(notice)
        notice.run()

    def _before_frame(self, world: World) -> None:
        self._end_start()
        if self._sources.saved.is_set():
            self._reloading = True
            raise Reload
        # Recorded input is in tracking space, and so only replays from where the script puts the user.
        if self._in_script and not (self._options.record or world.resource(Running).replaying):
            self._place.enter(world)

    def _end_start(self) -> None:
        for path in self._sources.end_start():
            _say(f"{path.name} changes whenever the script starts, so that change is not taken for a save.")


def _say(text: str) -> None:
    print(f"raygrip: {text}", file=sys.stderr)
