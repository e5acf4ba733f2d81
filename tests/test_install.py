"""The package as users get it: in a new environment, away from the checkout."""

import json
import os
import re
import subprocess
import sys
import zipfile
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image
from websockets.sync.client import connect

from tests.support import ROOT, serving, without_display

pytestmark = [pytest.mark.install, pytest.mark.gl]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def install_and_run_demo(requirement, folder):
    run(sys.executable, "-m", "venv", folder / "venv")
    scripts = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "python", "-m", "pip", "install", "--no-compile", requirement)
    run(
        scripts / "raygrip",
        "demo",
        "--frames",
        "5",
        "--screenshot",
        "out.png",
        cwd=folder,
        env=without_display(),
    )
    assert len(Image.open(folder / "out.png").getcolors(2**24)) > 1000
    add_the_web_extra_and_serve_the_demo(scripts, folder)


def add_the_web_extra_and_serve_the_demo(scripts, folder):
    command = scripts / "raygrip", "demo"
    lacking = subprocess.run(
        [*command, "--mode", "web"], capture_output=True, text=True, timeout=600, cwd=folder
    )
    assert lacking.returncode == 1 and "extra `web`" in lacking.stderr
    run(scripts / "python", "-m", "pip", "install", "--no-compile", "raygrip[web]")
    with serving(*command, cwd=folder) as address:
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
    install_and_run_demo(wheel, tmp_path)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_an_install_from_git_runs_the_demo(tmp_path):
    install_and_run_demo(f"git+{ROOT.resolve().as_uri()}", tmp_path)
