"""The `raygrip` command."""

from __future__ import annotations

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from raygrip.app import check_image_path
from raygrip.devices.modes import MODES
from raygrip.recording import RecordingWarning, export, repair
from raygrip.recording.exporting import SCHEMAS

from . import doctor
from .options import RunOptions
from .run import check_options, launch


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    parsed = _parse(parser, list(sys.argv[1:] if arguments is None else arguments))
    if parsed.command != "run" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # names of files and devices need not suit its encoding
    try:
        if parsed.command == "doctor":
            return doctor.doctor(parsed.json)
        if parsed.command == "to-test":
            return _to_test(parsed)
        if parsed.command in ("export", "repair"):
            return _convert(parsed)
        options = RunOptions(**{field.name: getattr(parsed, field.name) for field in fields(RunOptions)})
        try:
            check_options(options)
        except (ValueError, OSError) as error:
            parser.error(str(error))
        return launch(parsed.file, parsed.arguments, options)
    except KeyboardInterrupt:
        return 130


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """argparse alone refuses a script's arguments where they follow one of our options."""
    end = words.index("--") if "--" in words else len(words)
    parsed, rest = parser.parse_known_args(words[:end])
    passed_on = rest + words[end + 1 :]
    if parsed.command not in ("run", "to-test") and passed_on:
        parser.error(f"unrecognized arguments: {' '.join(passed_on)}")
    if unknown := [word for word in rest if word.startswith("-")]:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}. Put -- before the script's own options.")
    if parsed.command in ("run", "to-test"):
        parsed.arguments = [*parsed.arguments, *passed_on]
    return parsed


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--mode", choices=MODES, help="default: a headset if there is one, else the simulator"
    )
    shared.add_argument("--frames", type=_frame_count, metavar="N", help="stop after N frames")
    shared.add_argument("--screenshot", type=_image_path, metavar="FILE", help="save the last frame's view")
    shared.add_argument("--record", type=_absolute, metavar="FILE", help="write the input to an MCAP file")
    shared.add_argument("--overwrite", action="store_true", help="let --record replace a file")
    shared.add_argument("--replay", type=_absolute, metavar="FILE", help="take the input from a recording")
    web = shared.add_argument_group("with --mode web")
    web.add_argument(
        "--host", dest="web_host", metavar="ADDRESS", help="0.0.0.0 lets a headset on Wi-Fi connect"
    )
    web.add_argument("--port", dest="web_port", type=int, metavar="N", help="default: 8642")
    web.add_argument(
        "--input-only", dest="web_input_only", action="store_true", default=None, help="send no scene"
    )
    shared.add_argument("--inspect", action="store_true", help="let F12, or both sticks, open the inspector")
    parser = argparse.ArgumentParser(prog="raygrip", description="VR interaction in Python, over OpenXR.")
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", parents=[shared], help="show a room with a panel and things to grab")
    demo.set_defaults(file=None, arguments=[], watch=False)
    script = commands.add_parser("run", parents=[shared], help="run a script, with these options for its app")
    script.add_argument("file", type=_script_path, metavar="FILE")
    script.add_argument(
        "--watch", action="store_true", help="run it again at each save, in the same window or headset"
    )
    script.add_argument(
        "arguments",
        nargs="*",
        default=[],
        metavar="ARGUMENT",
        help="for the script; put -- before any options",
    )
    test = commands.add_parser("to-test", help="write a recording as a Driver test of a script")
    test.add_argument("file", type=_script_path, metavar="SCRIPT")
    test.add_argument("recording", type=Path, metavar="RECORDING")
    test.add_argument("arguments", nargs="*", default=[], metavar="ARGUMENT", help="for the script, after --")
    test.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: test_RECORDING.py")
    test.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    checkup = commands.add_parser("doctor", help="check whether a headset can be used, and say what to do")
    checkup.add_argument("--json", action="store_true", help="print everything as JSON, for a bug report")
    table = commands.add_parser("export", help="write a recording as CSV, npz or standard messages")
    table.add_argument("recording", type=Path, metavar="RECORDING")
    table.add_argument("output", type=Path, metavar="FILE", help="ending in .csv, .npz or .mcap")
    table.add_argument("--schemas", choices=SCHEMAS, help="the messages of an .mcap file")
    table.add_argument("--overwrite", action="store_true", help="replace files that exist")
    mend = commands.add_parser("repair", help="copy a recording that was cut short into a finished file")
    mend.add_argument("recording", type=Path, metavar="RECORDING")
    mend.add_argument("output", type=Path, nargs="?", metavar="FILE", help="default: NAME.repaired.mcap")
    mend.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    return parser


def _absolute(text: str) -> Path:
    return Path(text).resolve()  # a script may change the working folder


def _convert(parsed: argparse.Namespace) -> int:
    recording, output, overwrite = parsed.recording, parsed.output, parsed.overwrite
    try:
        with warnings.catch_warnings(record=True, action="always", category=RecordingWarning) as heard:
            if parsed.command == "repair":
                paths = [repair(recording, output, overwrite=overwrite)]
            else:
                paths = export(recording, output, overwrite=overwrite, schemas=parsed.schemas)
    except (ValueError, OSError, ImportError) as error:
        print(f"raygrip: {error}{' (--overwrite)' * isinstance(error, FileExistsError)}", file=sys.stderr)
        return 1
    for warning in heard:
        print(f"raygrip: {warning.message}", file=sys.stderr)
    print("Wrote", " and ".join(map(str, paths)))
    return 0


def _to_test(parsed: argparse.Namespace) -> int:
    from .to_test import to_test

    with warnings.catch_warnings(record=True, action="always", category=RecordingWarning) as heard:
        status = to_test(parsed.file, parsed.recording, parsed.output, parsed.arguments, parsed.overwrite)
    for message in dict.fromkeys(str(warning.message) for warning in heard):
        print(f"raygrip: {message}", file=sys.stderr)
    return status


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
