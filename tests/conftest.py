"""Runs each test where its marker says: here, under Xvfb, or inside the Monado rig."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from raygrip.kernels import load_kernels

ROOT = Path(__file__).parent.parent
INSIDE = "RAYGRIP_TEST_INSIDE"
WRAPPERS = {
    "desktop": ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x900x24 -nolisten tcp"],
    "monado": ["bash", str(ROOT / "tools/rig/run.sh")],
}


def succeeds(*command):
    return subprocess.run(command, capture_output=True, timeout=120).returncode == 0


@functools.cache
def lack(need):
    """Why this machine cannot run tests with that marker, or None if it can."""
    if need == "gl":
        probe = "from raygrip.xr.gl.offscreen import open_offscreen; open_offscreen().close()"
        return None if succeeds(sys.executable, "-c", probe) else "there is no offscreen OpenGL 3.3"
    if need == "desktop":
        return (
            lack("gl")
            if shutil.which("xvfb-run") and shutil.which("xdotool")
            else "Xvfb or xdotool is missing"
        )
    if sys.platform != "linux" or os.geteuid() != 0:
        return "the Monado rig needs root on Debian"
    return (
        None
        if succeeds(*WRAPPERS["monado"], "true")
        else "the Monado rig does not start: run tools/rig/setup.sh"
    )


def pytest_sessionstart():
    """Compile the kernels first, or whichever program a test starts first says so among its errors."""
    load_kernels()


def pytest_runtest_setup(item):
    for need in ("gl", "desktop", "monado"):
        if INSIDE not in os.environ and item.get_closest_marker(need) and (reason := lack(need)):
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    for index, item in enumerate(items):
        for marker, wrapper in WRAPPERS.items():
            if INSIDE not in os.environ and item.get_closest_marker(marker):
                items[index] = pytest.Function.from_parent(
                    item.parent, name=item.name, callobj=runner(wrapper, item.nodeid)
                )
                items[index].add_marker(marker)


def runner(wrapper, test):
    def run():
        command = [*wrapper, sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
        environment = {**os.environ, INSIDE: "1", "WAYLAND_DISPLAY": ""}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
        if done.returncode or "1 passed" not in done.stdout:
            pytest.fail(done.stdout + done.stderr, pytrace=False)

    return run


@pytest.fixture(autouse=True)
def no_mode_from_outside(monkeypatch):
    monkeypatch.delenv("RAYGRIP_MODE", raising=False)
