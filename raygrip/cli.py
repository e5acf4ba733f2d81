"""The `raygrip` command."""

from __future__ import annotations

import argparse
import itertools
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from raygrip import launch
from raygrip.app import check_image_path
from raygrip.xr import DeviceError, NoDisplayError
from raygrip.xr.choice import resolve_mode


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    parsed = parser.parse_args(arguments)
    try:
        resolve_mode(parsed.mode or "auto")
    except ValueError as error:
        parser.error(str(error))
    launch.options = launch.Options(parsed.mode, parsed.frames, parsed.screenshot)
    try:
        if parsed.command == "demo":
            _demo(launch.options)
        else:
            _run(parsed.file, parsed.arguments)
    except DeviceError as error:
        print(f"raygrip: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        if parsed.command != "demo":
            raise
        print(f"raygrip: {error}. Choose another file with --screenshot.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        launch.options = launch.Options()
    return 0


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--mode", choices=launch.MODES, help="default: a headset if there is one, else the simulator"
    )
    shared.add_argument("--frames", type=_frame_count, metavar="N", help="stop after N frames")
    shared.add_argument("--screenshot", type=_image_path, metavar="FILE", help="save the last frame's view")
    parser = argparse.ArgumentParser(prog="raygrip", description="VR interaction in Python, over OpenXR.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("demo", parents=[shared], help="show a room with a panel and things to grab")
    run = commands.add_parser("run", parents=[shared], help="run a script, with these options for its app")
    run.add_argument("file", type=_script_path, metavar="FILE")
    run.add_argument(
        "arguments", nargs="*", metavar="ARGUMENT", help="for the script; put -- before any options"
    )
    return parser


def _frame_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def _image_path(text: str) -> Path:
    try:
        check_image_path(Path(text))
    except (ValueError, OSError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return Path(text).resolve()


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
        except NoDisplayError:
            if mode != "auto":
                raise
            print("raygrip: there is no display, so a scripted tour is played offscreen.", file=sys.stderr)
    path = options.screenshot or _unused_path("raygrip-demo")
    with Driver(build()) as user:
        for _ in itertools.islice(tour(user), options.frames and options.frames - 1):
            user.step()
        user.screenshot(path)
    print(f"Saved a picture to {path}")
    return None


def _unused_path(stem: str) -> Path:
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.png").resolve() for number in itertools.count(1))
    return next(path for path in paths if not path.exists())
