"""The trace of a test that fails, as Chromium shows it."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tools.browser import chromium

TEST = """
import raygrip as rg
from raygrip import ui


def build():
    app = rg.App()
    home = ui.Button("Home", on_click=lambda: app.spawn(ui.Dialog("Save?", buttons=["No", "Yes"])))
    gain = ui.Slider(value=0.2, name="gain", width=360)
    panel = ui.Panel(ui.TitleBar("Arm"), ui.Toggle("Power"), gain, ui.Row(home, ui.Button("Start")))
    app.spawn(panel, rg.Transform((-0.5, 1.6, -0.85)))
    cube = rg.Mesh.box(0.2), rg.Material("orange"), rg.Grabbable()
    app.spawn(*cube, rg.Transform((0.6, 1.4, -1.2)), name="cube")
    return app


def test_start(drive):
    user = drive(build())
    user.click("Power")
    user.drag("gain", 0.8)
    user.grab("cube")
    user.carry((0.7, 1.6, -1.2))
    user.drop()
    user.click("Home")
    user.click("Start")
    assert "Running" in user.texts()
"""


def draw():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        Path(folder, "test_arm.py").write_text(TEST)
        subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(next(Path(folder).glob("raygrip-traces/*.html")).as_uri())
        page.screenshot(path=Path(__file__).parents[2] / "docs/images/trace.png")
