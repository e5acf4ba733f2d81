"""Runs a part of the benchmarks in a process of its own, on this code or on a release."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "f9f55e9"

NO_RASTERISING = {"GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0", "EGL_PLATFORM": "surfaceless"}
"""Mesa then checks each call and draws nothing. Its own thread would hide the time of the calls."""
_MARK, _WAITING = "benchmark: ", "waiting"


def install(revision: str) -> Path:
    """The folder that has raygrip as it was at that revision of this repository."""
    commit = subprocess.check_output(
        ["git", "rev-parse", f"{revision}^{{commit}}"], cwd=ROOT, text=True
    ).strip()
    folder = ROOT / "build" / "releases" / commit
    if not (folder / "raygrip").is_dir():
        source = f"git+{ROOT.as_uri()}@{commit}"
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--target",
            str(folder),
            source,
        ]
        subprocess.run(pip, check=True, stdout=sys.stderr)
    return folder


def call(tree: Path, function: str, *arguments: object) -> Any:
    """What a function such as "apps.measure" returns when `raygrip` is the one in that folder."""
    return call_in_turns([(tree, function, arguments)])[0]


def call_in_turns(calls: Sequence[tuple[Path, str, Sequence[object]]]) -> list[Any]:
    """The same for each call. After its first `give_way`, only one process runs at a time."""
    with contextlib.ExitStack() as stack:
        children = [stack.enter_context(_start(*each)) for each in calls]
        said = [_next_word(child) for child in children]
        while _WAITING in said:
            for index, child in enumerate(children):
                if said[index] == _WAITING:
                    print(file=child.stdin, flush=True)
                    said[index] = _next_word(child)
    return [json.loads(word) for word in said]


def give_way() -> None:
    """Let the other side run for a moment, so that a change in the machine's speed hits both."""
    print(f"\n{_MARK}{_WAITING}", flush=True)
    sys.stdin.readline()


def _start(tree: Path, function: str, arguments: object) -> subprocess.Popen[str]:
    module, _, name = function.rpartition(".")
    program = (
        f"import json, sys, raygrip; from benchmarks.{module} import {name}\n"
        "assert raygrip.__file__.startswith(sys.argv[1]), raygrip.__file__\n"
        f"print('\\n{_MARK}' + json.dumps({name}(*json.loads(sys.argv[2]))), flush=True)"
    )
    paths = {"PYTHONPATH": os.pathsep.join((str(tree), str(ROOT))), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-P", "-c", program, str(tree / "raygrip"), json.dumps(arguments)]
    variables, pipe = {**os.environ, **NO_RASTERISING, **paths}, subprocess.PIPE
    return subprocess.Popen(command, env=variables, stdin=pipe, stdout=pipe, text=True)


def _next_word(child: subprocess.Popen[str]) -> str:
    for line in child.stdout or ():
        if line.startswith(_MARK):
            return line.removeprefix(_MARK).strip()
    raise subprocess.CalledProcessError(child.wait(), child.args)
