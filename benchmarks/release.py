"""Runs a part of the benchmarks in a process of its own, on this code or on a release."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "f9f55e9"

NO_RASTERISING = {"GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0", "EGL_PLATFORM": "surfaceless"}
"""Mesa then checks each call and draws nothing. Its own thread would hide the time of the calls."""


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
    module, _, name = function.rpartition(".")
    program = (
        f"import json, sys, raygrip; from benchmarks.{module} import {name}\n"
        "assert raygrip.__file__.startswith(sys.argv[1]), raygrip.__file__\n"
        f"print(); print(json.dumps({name}(*json.loads(sys.argv[2]))))"
    )
    paths = {"PYTHONPATH": os.pathsep.join((str(tree), str(ROOT))), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-P", "-c", program, str(tree / "raygrip"), json.dumps(arguments)]
    printed = subprocess.check_output(command, env={**os.environ, **NO_RASTERISING, **paths}, text=True)
    return json.loads(printed.splitlines()[-1])
