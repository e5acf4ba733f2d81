"""Runs each test where its markers say: here, under Xvfb, or inside the rigs of tools/rig."""

import contextlib
import functools
import importlib.util
import logging
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from raygrip._base.kernels import await_all, load_kernels
from raygrip.devices.openxr import load_openxr
from raygrip.xr import DeviceError
from tools.browser import chromium

ROOT = Path(__file__).parent.parent
INSIDE = "RAYGRIP_TEST_INSIDE"
RIGS = {"monado": "tools/rig", "wayland": "tools/rig/wayland", "wine": "tools/rig/wine"}
WRAPPERS = {  # in the order in which they nest
    "offline": ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
    "desktop": ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x900x24 -nolisten tcp"],
    **{name: ["bash", str(ROOT / folder / "run.sh")] for name, folder in RIGS.items()},
}

collect_ignore = [] if importlib.util.find_spec("websockets") else ["web"]  # as in the Wine rig

if sys.platform == "linux":  # MuJoCo chooses once, in whichever test imports it first
    os.environ.setdefault("MUJOCO_GL", "egl")


def attempt(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)


@functools.cache
def lack(need):
    """Why this machine cannot run tests with that marker, or None if it can."""
    if need == "gl":
        probe = "from raygrip.devices.gl.offscreen import open_offscreen; open_offscreen().close()"
        return "there is no offscreen OpenGL 3.3" if attempt(sys.executable, "-c", probe).returncode else None
    if need == "chromium":
        found = shutil.which("chromium") and importlib.util.find_spec("playwright")
        return None if found else "it needs Chromium on PATH, and Playwright"
    if need == "desktop":
        found = sys.platform == "linux" and shutil.which("xvfb-run") and shutil.which("xdotool")
        return lack("gl") if found else "it needs Linux with Xvfb and xdotool"
    if sys.platform != "linux" or os.geteuid() != 0:
        return f"the {need.title()} rig needs root on Debian"
    if (done := attempt(*WRAPPERS[need], "true")).returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        return f"the {need.title()} rig does not start: {said}"
    return None


def go_without(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def pytest_sessionstart():
    """Compile the kernels first, or whichever program a test starts first says so among its errors."""
    load_kernels()
    await_all()
    if sys.platform == "win32":  # where a test's bare `import xr` would need Visual Studio
        with contextlib.suppress(DeviceError):
            load_openxr()


def pytest_runtest_setup(item):
    for need in ("gl", "chromium", *WRAPPERS):
        if INSIDE not in os.environ and item.get_closest_marker(need) and (reason := lack(need)):
            go_without(reason)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    for index, item in enumerate(items):
        marks = [mark for name in WRAPPERS if (mark := item.get_closest_marker(name))]
        if marks and INSIDE not in os.environ:
            items[index] = pytest.Function.from_parent(
                item.parent, name=item.name, callobj=runner(marks, item.nodeid)
            )
            for mark in marks:
                items[index].add_marker(mark.name)


def runner(marks, test):
    """A marker's arguments are options for its rig, as in `wayland("--scale=2")`."""

    def run():
        command = [word for mark in marks for word in (*WRAPPERS[mark.name], *mark.args)]
        python = "python" if marks[-1].name == "wine" else sys.executable
        done = subprocess.run(
            [*command, python, "-m", "pytest", "-q", "-p", "no:cacheprovider", test],
            cwd=ROOT,
            env={**os.environ, INSIDE: "1", "WAYLAND_DISPLAY": ""},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,  # the first under Wine compiles the kernels
        )
        if not done.returncode and (skipped := re.search(r"^SKIPPED \[1\] (.*)", done.stdout, re.MULTILINE)):
            go_without(skipped[1])
        if done.returncode or "1 passed" not in done.stdout:
            pytest.fail(done.stdout + done.stderr, pytrace=False)

    return run


@pytest.fixture
def browser():
    """Playwright's handle on Chromium, for tests with the marker `chromium`."""
    with chromium() as browser:
        yield browser


@pytest.fixture(autouse=True)
def no_mode_from_outside(monkeypatch):
    monkeypatch.delenv("RAYGRIP_MODE", raising=False)
    monkeypatch.delenv("PYOPENGL_PLATFORM", raising=False)  # MuJoCo sets it, and Wine would inherit it


@pytest.fixture(autouse=True)
def no_word_of_late_frames(monkeypatch):
    """What it says depends on how fast the machine is."""
    monkeypatch.setattr(logging.getLogger("raygrip.frames"), "disabled", True)
