"""Draw the pictures again: `python -m tools.pictures [scenes | materials | widgets | lists | text | ...]`."""

import importlib
import sys

SETS = (
    "scenes",
    "film",
    "materials",
    "widgets",
    "lists",
    "text",
    "windows",
    "views",
    "inspector",
    "watch",
    "traces",
    "web",
)

for name in sys.argv[1:] or SETS:
    importlib.import_module(f"tools.pictures.{name}").draw()
