"""Draw the pictures of the README and the docs again: `.venv/bin/python tools/pictures.py`."""

import runpy
from pathlib import Path

from PIL import Image

import raygrip as rg
from raygrip.demo.scene import build
from raygrip.demo.tour import tour
from raygrip.testing import Driver

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"


def demo() -> None:
    with Driver(build()) as user:
        for _ in tour(user):
            user.step()
        user.screenshot(IMAGES / "demo.png")


def build_sample(name: str) -> rg.App:
    return runpy.run_path(str(ROOT / "samples" / f"{name}.py"))["build"]()


def gallery() -> None:
    with Driver(build_sample("gallery")) as user:
        user.head.position = (0, 1.58, 0.45)
        user.left.tracked = False
        user.wait(4)
        user.hover("Episode 2")
        Image.fromarray(user.screenshot(size=(2200, 1240))[360:880, 350:1850, :3]).save(
            IMAGES / "gallery.png"
        )


if __name__ == "__main__":
    demo()
    gallery()
