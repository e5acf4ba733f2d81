"""Which shader files make up each program, for every painter."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from importlib import resources
from typing import Literal, NamedTuple

from raygrip.scene.material import MAPS

from .plan.sort_keys import CUT_OUT, LINES, MAPPED, PLAIN, POINTS, TEXTURED

Cut = Literal["", "cut", "cap"]
"""Whether planes cut what is drawn, or it is the faces that they leave."""

SAMPLERS: tuple[str, ...] = "instances", "order", "owners", "shadow_map", "atlas", "quads", "image", "panels"
SAMPLERS += *MAPS[1:], "sky_map", "light_map", "poses"
"""In the order of their texture units."""
IMAGE_LIGHT = ("IMAGE_LIGHT",)
"""The defines of what an environment's image lights."""


class Recipe(NamedTuple):
    """A vertex and a fragment shader. A .glsl file before them is prepended to the first."""

    files: tuple[str, ...]
    defines: tuple[str, ...] = ()


BACKDROP = Recipe(("backdrop.vert", "backdrop.frag"))
PANELS = Recipe(("panel.vert", "panel.frag"))
DEPTH_CLOUD = Recipe(("depth.vert", "points.frag"), ("CUT",))

MESH = "instance.glsl", "mesh.vert", "mesh.frag"
_SHADOW = "instance.glsl", "mesh.vert", "shadow.frag"
GEOMETRIES = {
    # Plain meshes have programs of their own, as a shader that may discard is denied early depth tests.
    (False, PLAIN): Recipe(MESH),
    (False, TEXTURED): Recipe(MESH, ("DETAILED",)),
    (False, CUT_OUT): Recipe(MESH, ("DETAILED",)),
    (False, MAPPED): Recipe(MESH, ("DETAILED", "MAPPED")),
    (False, LINES): Recipe(("instance.glsl", "lines.vert", "lines.frag")),
    (False, POINTS): Recipe(("instance.glsl", "points.vert", "points.frag")),
    (True, PLAIN): Recipe(_SHADOW),
    (True, CUT_OUT): Recipe(_SHADOW, ("DETAILED",)),
    (True, MAPPED): Recipe(_SHADOW, ("DETAILED", "MAPPED")),
}
"""By whether it is for a shadow, and by the style."""


def recipe_of(shadow: bool, style: int, cut: Cut, lighting: tuple[str, ...]) -> Recipe:
    files, defines = GEOMETRIES[shadow, style]
    if cut == "cap":
        return Recipe((*files[:-1], "cap.frag"), ("CUT",))
    return Recipe(files, (*defines, *(lighting if files is MESH else ()), *(("CUT",) if cut else ())))


def stages_of(files: Sequence[str]) -> list[tuple[str, ...]]:
    """All the files of the vertex shader and of the fragment shader, each with its own last."""
    return [
        tuple(filter(None, ("common.glsl", "cut.glsl", "fragment.glsl" if ".frag" in name else before, name)))
        for before, name in itertools.pairwise(("", *files))
        if not name.endswith(".glsl")
    ]


def source_of(name: str) -> str:
    return (resources.files(__package__) / "shaders" / name).read_text(encoding="utf-8")
