"""The shaders and the constants that the page draws by, so that it has no copy of either."""

from __future__ import annotations

import functools
import itertools
from typing import get_args

from raygrip.devices.display import WINDOW
from raygrip.render import programs
from raygrip.render.plan import sort_keys
from raygrip.render.plan.camera import SHADOW_SIZE
from raygrip.render.plan.packing import FACES
from raygrip.scene.limits import DESKTOP, EVERYONE, FIRST_PLANE, LEFT_EYE, MAX_PLANES, RIGHT_EYE
from raygrip.ui.text import atlas

from .anchors import ANCHORS
from .geometries import ATTRIBUTES


@functools.cache
def rules() -> dict[str, object]:
    """`Rules` in the page's store.js."""
    recipes = {}
    for light, defines in (("", ()), (" by image", programs.IMAGE_LIGHT)):
        recipes["backdrop" + light] = programs.BACKDROP._replace(defines=defines)
        recipes["panels" + light], recipes["depth cloud" + light] = programs.PANELS, programs.DEPTH_CLOUD
        for (shadow, style), cut in itertools.product(programs.GEOMETRIES, get_args(programs.Cut)):
            name = f"{'shadow' if shadow else 'color'} {style} {cut}{light}"
            recipes[name] = programs.recipe_of(shadow, style, cut, defines)
    stages = {name: (*programs.stages_of(files), defines) for name, (files, defines) in recipes.items()}
    files = {"encode.glsl", *(file for vertex, fragment, _ in stages.values() for file in vertex + fragment)}
    return {
        "programs": stages,
        "sources": {file: programs.source_of(file) for file in files},
        "samplers": programs.SAMPLERS,
        "attributes": ATTRIBUTES,
        "anchors": ANCHORS,
        "viewers": {"left": LEFT_EYE, "right": RIGHT_EYE, "none": WINDOW, "desktop": DESKTOP},
        "numbers": {
            **{name: value for name, value in vars(sort_keys).items() if name.isupper() and name != "STYLES"},
            "FACES": FACES,
            "EVERYONE": EVERYONE,
            "FIRST_PLANE": FIRST_PLANE,
            "MAX_PLANES": MAX_PLANES,
            "SHADOW_SIZE": SHADOW_SIZE,
            "ATLAS_SIZE": atlas.SIZE,
            "ATLAS_SPREAD": atlas.SPREAD,
        },
    }
