"""From starting Python to the first drawn frame, beside importing the dependencies alone."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import raygrip as rg

from .harness import Row, agree

ROOT = Path(__file__).parent.parent
ROUNDS = 7

START = """
import runpy
from raygrip.testing import Driver
user = Driver(runpy.run_path("hello.py")["build"](), drawing="opengl")
assert user.draw_stats.draw_calls > 0
"""
DEPENDENCIES = ("numpy", "numba", "OpenGL.GL", "PIL.Image", "PIL.ImageColor", "uharfbuzz")
"""Those that this start loads. The others, such as pyopenxr and glfw, would flatter it."""
REPORT = """
import sys, time
print(time.time(), *sys.modules)
"""


def run(program: str, bytecode: str, **variables: str) -> tuple[float, set[str]]:
    """The seconds from launch to the program's end, without Python's own exit, and the modules it loaded."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": "", **variables}
    start = time.time()
    printed = subprocess.check_output(
        [sys.executable, "-c", program + REPORT], cwd=ROOT / "samples", env=environment, text=True
    )
    end, *modules = printed.splitlines()[-1].split()
    return float(end) - start, set(modules)


def time_reloads(bytecode: str) -> tuple[float, float]:
    """The seconds from launch to the first frame, and from a save to the next first frame."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    command, start = [sys.executable, "-m", "benchmarks.reloading"], time.time()
    first, reload = map(float, subprocess.check_output(command, cwd=ROOT, env=environment).split())
    return first - start, reload


def rows(scale: int) -> Iterator[Row]:
    """The first sample has one size. An untimed round compiles the kernels and both sides' bytecode."""
    if scale != 1:
        return
    programs = START, f"import {', '.join(DEPENDENCIES)}"
    with tempfile.TemporaryDirectory() as bytecode:
        (_, loaded), _ = (run(program, bytecode) for program in programs)
        agree(
            "the start loads each dependency",
            [name in loaded for name in DEPENDENCIES],
            [True] * len(DEPENDENCIES),
        )
        ours, theirs = np.median([[run(p, bytecode)[0] for p in programs] for _ in range(ROUNDS)], axis=0)
        can_reload = hasattr(rg.xr, "Device")  # which the release cannot
        reloads = [time_reloads(bytecode) for _ in range(3 * can_reload)]
        with tempfile.TemporaryDirectory() as empty:
            first, _ = run(START, bytecode, NUMBA_CACHE_DIR=empty)
    against = "Importing numpy, numba, PyOpenGL, Pillow and uharfbuzz"
    yield Row("Start to first frame, kernels cached", float(ours), against, float(theirs), 1.5)
    yield Row("A machine's first start, which compiles them", first)
    if reloads:
        start, reload = np.median(reloads, axis=0).tolist()
        yield Row("From a save to the first frame, with --watch", reload, "Starting it again", start, 0.2)
