"""Draw the pictures again: `python -m tools.pictures [scenes | materials | widgets | lists | text | ...]`."""

import importlib
import sys

for name in sys.argv[1:] or (
    "scenes",
    "materials",
    "widgets",
    "lists",
    "text",
    "windows",
    "views",
    "inspector",
    "watch",
):
    importlib.import_module(f"tools.pictures.{name}").draw()
