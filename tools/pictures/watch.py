"""The pictures of the edit loop in docs/developing.md."""

import runpy
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip.cli.watch.failure import describe
from raygrip.cli.watch.notice import build_notice
from raygrip.cli.watch.sources import SourceFiles
from raygrip.testing import Driver
from tests.support import ROOT

IMAGES = ROOT / "docs" / "images"


def draw() -> None:
    pair = [
        view_after(color)[260:640, 520:1040] for color in ('rg.Material("tomato")', 'rg.Material("teal")')
    ]
    row = np.hstack([pair[0], np.full((380, 6, 3), 255, np.uint8), pair[1]])
    Image.fromarray(row).save(IMAGES / "watch_saved.jpg", quality=90)
    error = view_after('rg.Materal("teal")')[140:580, 290:990]
    Image.fromarray(error).save(IMAGES / "watch_error.png", optimize=True)


def view_after(material: str) -> np.ndarray:
    source = (ROOT / "samples" / "hello.py").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "hello.py")
        file.write_text(source.replace('rg.Material("tomato")', material), encoding="utf-8")
        (sources := SourceFiles(file)).begin_run()
        try:
            app: rg.App = runpy.run_path(str(file))["build"]()
        except AttributeError as error:
            app = build_notice(file.name, describe(error, sources))
    with Driver(app) as user:
        user.left.tracked = user.right.tracked = False
        user.step(2)
        return user.screenshot()[..., :3]
