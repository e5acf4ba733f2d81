"""The package as users get it: in a new environment, away from the checkout."""

import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

from tests.support import ROOT, serving, without_display

pytestmark = [pytest.mark.install, pytest.mark.gl]

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = sorted(PROJECT["optional-dependencies"].keys() - {"dev", "benchmarks"})
FIRST_INSTALLED = {
    *("pip", "setuptools", "raygrip", "cffi", "glfw", "llvmlite", "lz4", "mcap", "miniaudio", "numba"),
    *("numpy", "pillow", "pycparser", "pyopengl", "pyopenxr", "uharfbuzz", "zstandard"),
}
"""What a plain install of the first release brought."""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def install_and_run_demo(requirement, folder):
    """First plainly, and then with every extra."""
    run(sys.executable, "-m", "venv", folder / "venv")
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = scripts / "python", "-m", "pip", "install", "--no-compile"
    run(*pip, requirement)
    assert megabytes_beyond_the_first_release(scripts / "python") < 25
    draw_the_demo(scripts, folder)
    lacking = subprocess.run(
        [scripts / "raygrip", "demo", "--mode", "web"],
        capture_output=True,
        text=True,
        timeout=600,
        cwd=folder,
    )
    assert lacking.returncode == 1 and "extra `web`" in lacking.stderr
    run(*pip, f"raygrip[{','.join(EXTRAS)}] @ {requirement}")
    run(scripts / "python", "-m", "pip", "check")
    run(scripts / "python", "-c", "import raygrip.bridges.mujoco, raygrip.bridges.zenoh", cwd=folder)
    draw_the_demo(scripts, folder)
    serve_the_demo(scripts, folder)


def megabytes_beyond_the_first_release(python):
    program = """
import json
from importlib.metadata import distributions
print(json.dumps({d.name.lower(): sum(f.size or 0 for f in d.files) for d in distributions()}))
"""
    sizes = json.loads(subprocess.check_output([python, "-I", "-c", program]))
    return sum(size for name, size in sizes.items() if name not in FIRST_INSTALLED) / 1e6


def draw_the_demo(scripts, folder):
    (picture := folder / "out.png").unlink(missing_ok=True)
    options = "--frames", "5", "--screenshot", picture
    run(scripts / "raygrip", "demo", *options, cwd=folder, env=without_display())
    assert len(Image.open(picture).getcolors(2**24)) > 1000


def serve_the_demo(scripts, folder):
    from websockets.sync.client import connect

    with serving(scripts / "raygrip", "demo", cwd=folder) as address:
        fetch = build_opener(ProxyHandler({})).open
        page = fetch(address).read().decode()
        for name in ("main.js", "style.css", "painter/painter.js"):
            assert fetch(f"{address}/{name}").read()
        build = re.search(r'name="build" content="(\w+)"', page)[1]
        with connect(f"ws{address[4:]}/socket", origin=address, proxy=None, max_size=None) as socket:
            socket.send(json.dumps({"type": "hello", "page": "test", "build": build}))
            assert any(isinstance(socket.recv(timeout=60), bytes) for _ in range(240))  # the scene


def test_a_wheel_runs_the_demo(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("raygrip-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"raygrip/py.typed", "raygrip/ui/text/fonts/OFL.txt"} <= set(archive.namelist())
    install_and_run_demo(wheel.as_uri(), tmp_path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_an_install_from_git_runs_the_demo(tmp_path):
    address = ROOT.resolve().as_uri().replace("//", "//localhost", 1)  # older pips want a host after "name @"
    install_and_run_demo(f"git+{address}", tmp_path)
