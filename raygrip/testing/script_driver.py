"""A Driver for a whole script, which it holds still between frames."""

from __future__ import annotations

import contextlib
import inspect
import runpy
import sys
import tempfile
from os import PathLike
from pathlib import Path
from typing import Any, cast

from raygrip.app import App
from raygrip.app.launch import preparing_apps
from raygrip.app.loop import Loop
from raygrip.recording.recorder import Recorders
from raygrip.xr import Input

from .driver import Driver
from .targets import DriverError


class ScriptDriver(Driver):
    """A `Driver` that runs a script as `python` would, and takes over when its app starts to run.

    ```py
    with ScriptDriver("app.py") as user:
        user.click("Save")
    ```

    The script may call `run()`, loop over `frames()` or `step()`, or only define `build()`. The body of
    its loop runs once after each frame. Closing the driver leaves the script as an exception would, so
    the code after its loop does not run. A recording that the script starts never replaces a file.
    """

    __slots__ = ("_script",)

    def __init__(
        self,
        script: str | PathLike[str],
        *arguments: str,
        rate_hz: float = 90.0,
        replay: str | PathLike[str] | None = None,
    ) -> None:
        self._script = _Script(Path(script).resolve(), arguments)
        try:
            super().__init__(self._script.start(), rate_hz=rate_hz, replay=replay)
        except BaseException:
            self._script.end()
            raise

    def close(self) -> None:
        """Close the app, and leave the script."""
        try:
            super().close()
        finally:
            self._script.end()


def is_open(user: Driver) -> bool:
    """False once the script has closed its app, as by leaving its loop."""
    return user._loop.device is user._device


class _Script:
    """It runs in a greenlet and not in a thread, as a world and its OpenGL context belong to one thread."""

    def __init__(self, path: Path, arguments: tuple[str, ...]) -> None:
        from greenlet import greenlet

        if not path.is_file():
            raise FileNotFoundError(f"There is no script {path}.")
        self._path, self._arguments = path, arguments
        self._flow, self._current = greenlet(self._run), greenlet.getcurrent
        self._undo = contextlib.ExitStack()
        self._app: App | None = None

    def start(self) -> App:
        self._undo.callback(setattr, sys, "argv", sys.argv)
        self._undo.enter_context(contextlib.chdir("."))  # the script may change the folder
        self._undo.callback(self._forget_modules, set(sys.modules))
        sys.argv = [str(self._path), *self._arguments]
        sys.path.insert(0, str(self._path.parent))
        self._undo.callback(sys.path.remove, str(self._path.parent))
        with preparing_apps(self._prepare):
            self._flow.switch()
        if self._app is None:
            raise DriverError(
                f"{self._path.name} ran no app. End it with app.run(), or give it a function build() "
                "that needs no arguments and returns the app."
            )
        return self._app

    def end(self) -> None:
        with self._undo:
            if self._flow:
                self._flow.throw()

    def _run(self) -> None:
        try:
            build = runpy.run_path(str(self._path), run_name="__main__").get("build")
        except SystemExit as ending:
            if self._app is None:
                raise DriverError(f"{self._path.name} exited before its app ran: {ending.code}") from None
            return
        if self._app is None and callable(build):
            try:
                inspect.signature(build).bind()
            except TypeError:
                return
            if isinstance(app := build(), App):
                self._app = app

    def _prepare(self, app: App) -> None:
        loop: Any = app.world.resource(Loop)
        recorders: Any = app.world.resource(Recorders)
        run_frame, record = loop.step, recorders.start

        def step() -> Input:
            """The script waits here for a frame, and the test runs one."""
            if self._current() is not self._flow:
                given: Input = run_frame()
                if self._flow:
                    self._flow.switch(given)
                return given
            if self._app not in (None, app):
                raise DriverError(f"{self._path.name} runs a second app, but a Driver runs only one.")
            self._app = app
            assert self._flow.parent is not None
            return cast(Input, self._flow.parent.switch())

        def record_aside(path: str | PathLike[str], overwrite: bool, title: str) -> object:
            if Path(path).exists():  # it may be the very recording that the test was made from
                path = Path(self._undo.enter_context(tempfile.TemporaryDirectory()), Path(path).name)
            return record(path, overwrite, title)

        loop.step, loop.run, recorders.start = step, lambda _: iter(step, None), record_aside

    def _forget_modules(self, known: set[str]) -> None:
        """Those beside the script keep state, which the next test must not inherit."""
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            homes = self._path.parent / top, self._path.parent / f"{top}.py"
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if top not in known and file.suffix == ".py" and any(map(file.is_relative_to, homes)):
                del sys.modules[name]
