"""Draw the pictures of the README and the docs again: `.venv/bin/python tools/pictures.py`."""

from pathlib import Path

from raygrip.demo.scene import build
from raygrip.demo.tour import tour
from raygrip.testing import Driver

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def demo() -> None:
    with Driver(build()) as user:
        for _ in tour(user):
            user.step()
        user.screenshot(IMAGES / "demo.png")


if __name__ == "__main__":
    demo()
