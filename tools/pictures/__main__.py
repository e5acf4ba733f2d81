"""Draw the pictures again: `python -m tools.pictures [scenes | widgets | lists | text | windows ...]`."""

import importlib
import sys

for name in sys.argv[1:] or ("scenes", "widgets", "lists", "text", "windows"):
    importlib.import_module(f"tools.pictures.{name}").draw()
