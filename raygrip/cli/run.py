"""The commands `run` and `demo`."""

from __future__ import annotations

import itertools
import os
import runpy
import sys
from functools import partial
from pathlib import Path

from raygrip.app.launch import preparing_apps
from raygrip.devices.gl.libraries import has_display
from raygrip.devices.modes import resolve_mode
from raygrip.recording.tape import Tape
from raygrip.xr import DeviceError, HeadsetOptions, NoDisplayError

from .options import Launcher, RunOptions, unused_path


def check_options(options: RunOptions) -> None:
    """Refuse what would otherwise fail only once the app has been built."""
    resolve_mode(options.mode or "auto")
    HeadsetOptions(**options.web)
    if options.web and options.mode != "web":
        raise ValueError(
            "--host, --port and --input-only are for the mode web. Add --mode web. "
            "Put -- before the script's own options."
        )
    if options.replay is not None:
        Tape(options.replay)
    if (record := options.record) is None:
        return
    if record == options.replay or record.is_dir() or not os.access(record.parent, os.W_OK):
        raise ValueError(f"{record} cannot be recorded to. Choose another file.")
    if record.exists() and not options.overwrite:
        raise ValueError(f"{record} exists. Choose another name, or add --overwrite.")


def launch(script: Path | None, arguments: list[str], options: RunOptions) -> int:
    """Run the script, or the demo if there is none, and return the exit status."""
    launcher = Launcher(options)
    try:
        if script is not None and options.watch:
            from .watch import watch

            return watch(script, partial(_run_script, script.absolute(), arguments), options)
        with preparing_apps(launcher.prepare):
            if script is None:
                _demo(options)
                return 0
            _run_script(script, arguments)
    except DeviceError as error:
        print(f"raygrip: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if script is not None and error.filename != str(options.screenshot):
            raise  # the script's own
        option = "--record" if error.filename == str(options.record) else "--screenshot"
        cure = f" Choose another file with {option}." if error.filename else ""  # or a library failed
        print(f"raygrip: {error}.{cure}", file=sys.stderr)
        return 1
    if options.record is not None and not launcher.recorded:
        print(
            "raygrip: nothing was recorded, as the script ran no app, or only under a Driver. "
            "Call app.record(path) in it.",
            file=sys.stderr,
        )
        return 1
    if not launcher.app_ran:
        print(f"raygrip: {script.name} ran no app. End it with app.run().", file=sys.stderr)
    return 0


def _run_script(script: Path, arguments: list[str]) -> None:
    """As `python FILE` would."""
    sys.argv = [str(script), *arguments]
    sys.path.insert(0, str(script.resolve().parent))
    runpy.run_path(str(script), run_name="__main__")


def _demo(options: RunOptions) -> None:
    from raygrip.demo.scene import build
    from raygrip.demo.tour import tour
    from raygrip.testing import Driver

    mode = resolve_mode(options.mode or "auto")
    if mode != "headless":
        try:
            return build().run()
        except NoDisplayError as error:
            if mode != "auto":
                raise
            cause = f" {error}" if has_display() else ""  # one is named, so the user expects a window
            what = "the recording" if options.replay else "a scripted tour"
            print(f"raygrip: there is no display, so {what} is played offscreen.{cause}", file=sys.stderr)
    path = options.screenshot or unused_path(Path("raygrip-demo.png").resolve())
    app = build()
    if options.record is not None:
        app.record(options.record, overwrite=options.overwrite)
    with Driver(app, replay=options.replay) as user:
        script = iter(lambda: user.replaying, False) if options.replay else tour(user)
        for _ in itertools.islice(script, options.frames and options.frames - 1):
            user.step()
        user.screenshot(path)
    print(f"Saved a picture to {path}")
    return None
