"""The formats that every app can read."""

from __future__ import annotations

import importlib
from functools import partial

from ..model_file import ModelFile, Readers
from ..model_node import ModelNode

MODULES = {
    ".gltf": "gltf",
    ".glb": "gltf",
    ".obj": "obj",
    ".stl": "stl",
    ".ply": "ply",
    ".dae": "dae",
    ".3mf": "three_mf",
    ".urdf": "urdf",
    ".pcd": "pcd",
    ".las": "las",
    ".laz": "las",
    **dict.fromkeys((".xyz", ".xyzn", ".xyzrgb", ".pts", ".csv", ".txt"), "xyz"),
}
"""The module for each suffix. It is imported when first needed, as it may compile kernels."""


def add_formats(readers: Readers) -> None:
    for suffix, module in MODULES.items():
        readers.add(suffix, partial(_read, module))


def _read(module: str, source: ModelFile) -> list[ModelNode]:
    with source.path.open("rb") as file:
        if file.read(2) in (b"\xff\xfe", b"\xfe\xff"):
            raise ValueError("It is UTF-16 or UTF-32 text. Save it as UTF-8.")
    nodes: list[ModelNode] = importlib.import_module(f".{module}", __name__).read(source)
    return nodes
