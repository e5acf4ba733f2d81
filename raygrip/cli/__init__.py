"""The `raygrip` command."""

from __future__ import annotations

import argparse
import io
import itertools
import os
import runpy
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from raygrip.app import check_image_path, launch
from raygrip.devices.gl.libraries import has_display
from raygrip.devices.modes import resolve_mode
from raygrip.recording import RecordingWarning, export
from raygrip.recording.replay import Tape
from raygrip.xr import DeviceError, NoDisplayError

from .doctor import doctor


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    parsed = _parse(parser, list(sys.argv[1:] if arguments is None else arguments))
    if parsed.command != "run" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # names of files and devices need not suit its encoding
    if parsed.command == "doctor":
        try:
            return doctor(parsed.json)
        except KeyboardInterrupt:
            return 130
    if parsed.command == "export":
        return _export(parsed.recording, parsed.output, parsed.overwrite)
    try:
        _check_recordings(parsed.record, parsed.overwrite, parsed.replay)
        resolve_mode(parsed.mode or "auto")
    except (ValueError, OSError) as error:
        parser.error(str(error))
    launch.options = launch.Options(
        parsed.mode, parsed.frames, parsed.screenshot, parsed.record, parsed.overwrite, parsed.replay
    )
    try:
        if parsed.command == "demo":
            _demo(launch.options)
        else:
            _run(parsed.file, parsed.arguments)
            if launch.options.record is not None:  # an app that opens a device takes it
                print(
                    "raygrip: nothing was recorded, as the script ran no app, or only under a Driver. "
                    "Call app.record(path) in it.",
                    file=sys.stderr,
                )
                return 1
            if not launch.options.app_ran:
                print(f"raygrip: {parsed.file.name} ran no app. End it with app.run().", file=sys.stderr)
    except DeviceError as error:
        print(f"raygrip: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if parsed.command != "demo" and error.filename != str(parsed.screenshot):
            raise  # the script's own
        option = "--record" if error.filename == str(parsed.record) else "--screenshot"
        cure = f" Choose another file with {option}." if error.filename else ""  # or a library failed
        print(f"raygrip: {error}.{cure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        launch.options = launch.Options()
    return 0


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """argparse alone refuses a script's arguments where they follow one of our options."""
    end = words.index("--") if "--" in words else len(words)
    parsed, rest = parser.parse_known_args(words[:end])
    passed_on = rest + words[end + 1 :]
    if parsed.command != "run" and passed_on:
        parser.error(f"unrecognized arguments: {' '.join(passed_on)}")
    if unknown := [word for word in rest if word.startswith("-")]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}. Put -- before the script's own options.")
    if parsed.command == "run":
        parsed.arguments = [*parsed.arguments, *passed_on]
    return parsed


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--mode", choices=launch.MODES, help="default: a headset if there is one, else the simulator"
    )
    shared.add_argument("--frames", type=_frame_count, metavar="N", help="stop after N frames")
    shared.add_argument("--screenshot", type=_image_path, metavar="FILE", help="save the last frame's view")
    shared.add_argument("--record", type=_absolute, metavar="FILE", help="write the input to an MCAP file")
    shared.add_argument("--overwrite", action="store_true", help="let --record replace a file")
    shared.add_argument("--replay", type=_absolute, metavar="FILE", help="take the input from a recording")
    parser = argparse.ArgumentParser(prog="raygrip", description="VR interaction in Python, over OpenXR.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("demo", parents=[shared], help="show a room with a panel and things to grab")
    run = commands.add_parser("run", parents=[shared], help="run a script, with these options for its app")
    run.add_argument("file", type=_script_path, metavar="FILE")
    run.add_argument(
        "arguments",
        nargs="*",
        default=[],
        metavar="ARGUMENT",
        help="for the script; put -- before any options",
    )
    checkup = commands.add_parser("doctor", help="check whether a headset can be used, and say what to do")
    checkup.add_argument("--json", action="store_true", help="print everything as JSON, for a bug report")
    table = commands.add_parser("export", help="write a recording as CSV or npz")
    table.add_argument("recording", type=Path, metavar="RECORDING")
    table.add_argument("output", type=Path, metavar="FILE", help="ending in .csv or .npz")
    table.add_argument("--overwrite", action="store_true", help="replace files that exist")
    return parser


def _absolute(text: str) -> Path:
    return Path(text).resolve()  # a script may change the working folder


def _check_recordings(record: Path | None, overwrite: bool, replay: Path | None) -> None:
    if replay is not None:
        Tape(replay)
    if record is None:
        return
    if record == replay or record.is_dir() or not os.access(record.parent, os.W_OK):
        raise ValueError(f"{record} cannot be recorded to. Choose another file.")
    if record.exists() and not overwrite:
        raise ValueError(f"{record} exists. Choose another name, or add --overwrite.")


def _export(recording: Path, output: Path, overwrite: bool) -> int:
    try:
        with warnings.catch_warnings(record=True, action="always", category=RecordingWarning) as heard:
            paths = export(recording, output, overwrite=overwrite)
    except (ValueError, OSError) as error:
        print(f"raygrip: {error}{' (--overwrite)' * isinstance(error, FileExistsError)}", file=sys.stderr)
        return 1
    for warning in heard:
        print(f"raygrip: {warning.message}", file=sys.stderr)
    print("Wrote", " and ".join(map(str, paths)))
    return 0


def _frame_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def _image_path(text: str) -> Path:
    path = Path(text)
    try:
        check_image_path(path)
    except (ValueError, OSError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"{text!r} cannot be written. Choose another file.")
    return path.resolve()


def _script_path(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text!r}")
    return Path(text)


def _run(script: Path, arguments: list[str]) -> None:
    """As `python FILE` would."""
    sys.argv = [str(script), *arguments]
    sys.path.insert(0, str(script.resolve().parent))
    runpy.run_path(str(script), run_name="__main__")


def _demo(options: launch.Options) -> None:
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
    path = options.screenshot or _unused_path("raygrip-demo")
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


def _unused_path(stem: str) -> Path:
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.png").resolve() for number in itertools.count(1))
    return next(path for path in paths if not path.exists())
