"""What is done before the first frame, so that it stalls no later one."""

from __future__ import annotations

import contextlib
import importlib

from raygrip._base.kernels import load_kernels
from raygrip.ecs import World
from raygrip.picking.shapes import ShapeBackend

from .interpreter import interpreter

NEEDED_LATER = (
    "raygrip.scripts.loops",
    "raygrip.scripts.task",
    "raygrip.physics.simulation",
    "raygrip.ui.icons",
    "markdown_it",
    "miniaudio",
    "numpy.fft",
)
"""What a first script, body, icon, Markdown or sound file would otherwise import in the middle of a frame."""


def warm_up(world: World, undo: contextlib.ExitStack) -> None:
    load_kernels()
    from raygrip.render.plan.draw_lists import Planner
    from raygrip.ui.engine.live_texts import LiveTexts
    from raygrip.ui.engine.preparations import Preparations
    from raygrip.ui.text.latin import add_latin

    world.resource(ShapeBackend).update()
    Planner.of(world).drawables.sync()
    add_latin()
    LiveTexts.of(world).learn_digits()
    Preparations.of(world).finish()
    for module in NEEDED_LATER:
        with contextlib.suppress(ImportError, OSError):  # which is reported where it is used
            importlib.import_module(module)
    undo.enter_context(interpreter.tuned(world))
