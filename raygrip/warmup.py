"""What is done before the first frame, so that it stalls no later one."""

from __future__ import annotations

import gc
import sys
from contextlib import ExitStack

from raygrip.ecs import World
from raygrip.kernels import load_kernels
from raygrip.picking.shapes import ShapeBackend

SWITCH_INTERVAL = 0.0002
"""With Python's 5 ms, one busy thread would cost a frame that long at each call that frees the GIL."""


def warm_up(world: World, undo: ExitStack) -> None:
    load_kernels()
    from raygrip.render.draw_lists import Planner
    from raygrip.ui.text.atlas import shared_atlas

    world.resource(ShapeBackend).update()
    Planner.of(world).drawables.sync()
    shared_atlas()
    undo.callback(sys.setswitchinterval, sys.getswitchinterval())
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.collect(1)  # older garbage waits until the app closes, as finding it would slow every start
    gc.freeze()  # a full collection then skips the scene as it was built
    undo.callback(gc.unfreeze)
